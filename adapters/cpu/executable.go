package cpu

import (
	"context"
	"slices"

	"github.com/percept-vision/percept/adapters/tensors"
	"github.com/percept-vision/percept/core/compile"
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports"
)

// executable implements ports.Executable.
type executable struct {
	device         *Device
	plan           *compile.Plan
	queue          queue
	scratch, slots int
	// workers are those of the device that it has memory for.
	workers []*worker

	kept   memory
	spaces [][]float32
	binder *tensors.Binder[*memory]
	spent  map[int]*compile.Step
	closed bool
	// The run in progress has a context and a first wave.
	ctx   context.Context
	start int
}

func newExecutable(d *Device, program graph.Program) (ports.Executable, error) {
	plan, err := compile.New(program, compile.Target{Lower: newLowering(d.kernels, program, d.precision == ports.BFloat16).rule, Samples: compile.BatchSize(program)})
	if err != nil {
		return nil, err
	}
	e := &executable{
		device: d,
		plan:   plan,
		spaces: make([][]float32, int(compile.FirstBinding)+len(plan.Bindings)),
		binder: tensors.NewBinder[*memory](plan),
		spent:  spentBindings(plan),
	}
	e.queue.done = newGate()
	for _, stage := range plan.Stages {
		if err := e.addStage(stage); err != nil {
			return nil, err
		}
	}
	copies := make([]task, len(plan.Copies))
	for i, c := range plan.Copies {
		copies[i] = copyTask(c)
	}
	e.queue.waves = append(e.queue.waves, wave{tasks: copies})
	if err := e.fitMemory(); err != nil {
		return nil, err
	}
	e.queue.deal(len(e.workers), plan.Samples)
	return e, nil
}

func (e *executable) addStage(stage compile.Stage) error {
	q := &e.queue
	start, waves, cores := len(q.waves), stage.Waves, len(e.device.workers)
	if stage.Kind == compile.PerSample {
		waves, cores = [][]*compile.Step{slices.Concat(waves...)}, 1
	}
	for _, steps := range waves {
		tasks := make([]task, len(steps))
		// What follows a task may still read the step's inputs, so they are freed in a wave after it.
		var following, freeing []task
		for i, step := range steps {
			var err error
			if tasks[i], err = newTask(e.device.kernels, step, cores); err != nil {
				return err
			}
			tasks[i] = e.device.timed(step, tasks[i])
			e.scratch, e.slots = max(e.scratch, tasks[i].scratch), max(e.slots, tasks[i].slots)
			if tasks[i].then != nil {
				following = append(following, *tasks[i].then)
			}
			freeing = append(freeing, e.spending(step)...)
		}
		q.waves = append(q.waves, wave{tasks: tasks, perSample: stage.Kind == compile.PerSample})
		for _, after := range [][]task{following, freeing} {
			if len(after) > 0 {
				q.waves = append(q.waves, wave{tasks: after})
			}
		}
	}
	q.commit = len(q.waves)
	switch stage.Kind {
	case compile.Prepare:
		q.prepared = len(q.waves)
	case compile.Whole:
		q.commit = start
	case compile.PerSample:
	}
	return nil
}

// fitMemory leaves cores idle rather than let the system kill the process: each core that has a
// sample needs memory for it. Results do not depend on the choice.
func (e *executable) fitMemory() error {
	var bound int64
	for _, binding := range e.plan.Bindings {
		bound += 4 * int64(binding.Shape.Size())
	}
	limit := e.device.limit
	for e.workers = e.device.workers; len(e.workers) > 1 && bound+e.WorkingBytes() > limit/4*3; {
		e.workers = e.workers[:len(e.workers)-1]
	}
	if need := bound + e.WorkingBytes(); need > limit {
		return ports.BadInput("a batch of %d needs %d MB of memory even on one thread, and there are %d MB: use a smaller model, image or batch",
			e.plan.Samples, need>>20, limit>>20)
	}
	return nil
}

// samplesAtOnce is the number of Private spaces in use.
func (e *executable) samplesAtOnce() int { return min(e.plan.Samples, len(e.workers)) }

func (e *executable) WorkingBytes() int64 {
	sizes := e.plan.Sizes
	return 4 * int64(sizes[compile.Kept]+sizes[compile.Shared]+sizes[compile.Private]*e.samplesAtOnce()+e.scratch*len(e.workers))
}

func (e *executable) Close() {
	e.device.mutex.Lock()
	defer e.device.mutex.Unlock()
	e.kept.release()
	e.closed = true
}

func (e *executable) Run(ctx context.Context, bindings ports.Bindings) error {
	d := e.device
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.closed || e.closed {
		return errClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := e.binder.Bind(&d.tensors, bindings); err != nil {
		return err
	}
	if err := e.bindMemory(ctx); err != nil {
		return err
	}
	if err := e.reserve(); err != nil {
		return err
	}
	e.ctx, e.start = ctx, 0
	if e.binder.Prepared {
		e.start = e.queue.prepared
	}
	e.queue.rewind(e.start)
	d.running.Add(len(e.workers))
	for _, w := range e.workers {
		w.spaces = append(w.spaces[:0], e.spaces...)
		w.spaces[compile.Private] = d.private[w.index].values
		w.jobs <- e
	}
	d.running.Wait()
	if e.binder.Prepared = !e.queue.cancelled.Load(); !e.binder.Prepared {
		return ctx.Err()
	}
	return nil
}

// reserve takes working memory. After the first run there is nothing left to take.
func (e *executable) reserve() error {
	d, sizes := e.device, e.plan.Sizes
	if e.kept.values == nil {
		if err := e.kept.reserve(sizes[compile.Kept]); err != nil {
			return err
		}
		for _, constant := range e.plan.Constants {
			copy(e.kept.values[constant.Offset:], constant.Values)
		}
	}
	if err := d.shared.reserve(sizes[compile.Shared]); err != nil {
		return err
	}
	for i := range e.samplesAtOnce() {
		if err := d.private[i].reserve(sizes[compile.Private]); err != nil {
			return err
		}
	}
	for _, w := range e.workers {
		if err := w.scratch.reserve(e.scratch); err != nil {
			return err
		}
		if len(w.slots) < e.slots {
			w.slots = make([]*float32, e.slots)
		}
	}
	e.spaces[compile.Kept], e.spaces[compile.Shared] = e.kept.values, d.shared.values
	return nil
}
