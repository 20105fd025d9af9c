package sdk

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
)

// Job is what a BatchTeacher prepares for.
type Job struct {
	// Size is the side of the labels.
	Size int
	// Compute is the host's device.
	Compute ports.Compute
}

// Labeller is a teacher that is ready for one job. Its methods are called one at a time.
type Labeller interface {
	// Label returns a label for each picture, as Teacher's function does for one.
	Label(ctx context.Context, pictures []picture.Picture, names []string) ([]picture.Picture, error)
	Close()
}

// BatchTeacherPlugin is a teacher that the host lends its device. A test calls UseCompute itself.
type BatchTeacherPlugin interface {
	TeacherPlugin
	ports.ComputeUser
}

// BatchTeacher makes a plugin from a function that prepares for a job. It is for a teacher that
// loads files, computes on the host's device, or needs the pictures' names.
func BatchTeacher[O any](info Info, defaults O, open func(ctx context.Context, job Job, options O) (Labeller, error)) BatchTeacherPlugin {
	return &batchTeacher[O]{base: newBase(ports.KindTeacher, info, defaults), open: open}
}

type batchTeacher[O any] struct {
	base[O]
	open func(context.Context, Job, O) (Labeller, error)

	lock     sync.Mutex
	device   ports.Compute
	labeller Labeller
	// job words what the labeller was opened for.
	job string
}

func (t *batchTeacher[O]) UseCompute(device ports.Compute) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.close()
	t.device = device
}

func (t *batchTeacher[O]) close() {
	if labeller := t.labeller; labeller != nil {
		t.labeller = nil
		labeller.Close()
	}
}

func (t *batchTeacher[O]) Label(ctx context.Context, request ports.TeacherRequest) (labels []picture.Picture, err error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	mistake := t.with(request.Options, func(options O) {
		if job := fmt.Sprintf("%d %d %#v", request.Job, request.Size, options); t.labeller == nil || job != t.job {
			t.close()
			var opened Labeller
			if opened, err = t.open(ctx, Job{request.Size, t.device}, options); err != nil {
				return
			}
			t.labeller, t.job = opened, job
		}
		labels, err = t.labeller.Label(ctx, request.Pictures, request.Names)
	})
	return labels, cmp.Or(mistake, err)
}
