# ICPNet as its authors trained it, which the other configs here extend. Outlines stand in for their
# edge teacher. docs/papers.md says how to scale each config down.
extends: ../icpnet-mnist.yaml

training: {select: test}
