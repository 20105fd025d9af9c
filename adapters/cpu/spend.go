package cpu

import (
	"context"
	"slices"

	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/parallel"
)

// spentBindings gives, for the bindings that only the Prepare stage reads, the step that is the last to.
func spentBindings(plan *compile.Plan) map[int]*compile.Step {
	spent := map[int]*compile.Step{}
	for _, stage := range plan.Stages {
		for _, wave := range stage.Waves {
			for _, step := range wave {
				for _, operand := range step.Operands() {
					if binding := int(operand.Space - compile.FirstBinding); binding >= 0 && stage.Kind == compile.Prepare {
						spent[binding] = step
					} else {
						delete(spent, binding)
					}
				}
			}
		}
	}
	for _, c := range plan.Copies {
		delete(spent, int(c.From.Space-compile.FirstBinding))
	}
	return spent
}

// spending gives the tasks that free the deferred tensors which no step after this one reads.
// Packed weights then take the pages of the plain ones, which cost far less than fresh pages do.
func (e *executable) spending(step *compile.Step) (tasks []task) {
	for binding, last := range e.spent {
		if last == step {
			tasks = append(tasks, task{parts: 1, run: func(*worker, int) {
				if t := e.binder.Memory[binding]; t.source != nil && !t.source.spent {
					t.source.spent = true
					t.leaveTo(t.source)
				}
			}})
		}
	}
	return tasks
}

// bindMemory loads the deferred tensors that a run needs, and gives it the memory of each binding.
func (e *executable) bindMemory(ctx context.Context) error {
	var needed, lasting []*memory
	for i, t := range e.binder.Memory {
		if t.source == nil || e.spent[i] != nil && e.binder.Prepared {
			continue
		}
		isBoundTwice := slices.Contains(needed, t)
		if !isBoundTwice {
			needed = append(needed, t)
		}
		if isBoundTwice || e.spent[i] == nil {
			lasting = append(lasting, t)
		}
	}
	if len(needed) > 0 {
		if err := parallel.AtMost(ctx, len(e.workers), len(needed), func(i int) error { return needed[i].load() }); err != nil {
			return err
		}
	}
	for _, t := range lasting {
		t.source = nil
	}
	for i, t := range e.binder.Memory {
		e.spaces[int(compile.FirstBinding)+i] = t.values
	}
	return nil
}
