version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, intrange, misspell, nilerr, revive, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [colour]
    depguard:
      rules:
        core-knows-only-ports:
          files: ["**/core/**", "**/ports/**", "!$test"]
          deny:
            - {pkg: github.com/percept-vision/percept/adapters, desc: imports point inward}
            - {pkg: github.com/percept-vision/percept/plugins, desc: imports point inward}
            - {pkg: github.com/percept-vision/percept/sdk, desc: imports point inward}
        adapters-know-no-plugin:
          files: ["**/adapters/**", "!$test"]
          deny:
            - {pkg: github.com/percept-vision/percept/plugins, desc: no adapter knows a plugin by name}
        plugins-are-third-parties:
          files: ["**/plugins/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/percept-vision/percept/sdk
            - github.com/percept-vision/percept/ports$
            - github.com/percept-vision/percept/core/graph
            - github.com/percept-vision/percept/core/parallel
            - github.com/percept-vision/percept/core/picture
            - github.com/percept-vision/percept/adapters/digest
            - github.com/percept-vision/percept/adapters/imagefile
            - github.com/percept-vision/percept/plugins
          deny:
            - {pkg: github.com/percept-vision/percept, desc: a built-in plugin imports only what a third party does}
  exclusions:
    presets: [std-error-handling]
    rules:
      # avo's instructions read as assembly only without a package name.
      - {path: adapters/cpu/kernels/gen/, text: dot-imports}
formatters:
  enable: [gofmt]
issues:
  max-same-issues: 0
