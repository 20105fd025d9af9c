package conformance

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/ports"
)

// contract is what is particular to a kind. Only trial and remedy are never nil.
type contract struct {
	// trial gives the plugin some work, checks the form of its answer, and returns that.
	trial func(context.Context, subject) (answer any, err error)
	// remedy says what the trial asks for.
	remedy string
	// same tells whether two answers agree, if they need not be equal.
	same func(a, b any) bool
	// runs tries what the trial's answer only describes.
	runs, gradients func(context.Context, subject) error
	// alone checks that the answer for one picture does not depend on the others.
	alone func(context.Context, subject) error
}

var contracts = map[ports.Kind]contract{
	ports.KindBackbone:  backbone,
	ports.KindLoss:      loss,
	ports.KindTeacher:   teacher,
	ports.KindDecoder:   decoder,
	ports.KindGenerator: generator,
	ports.KindObserver:  observer,
}

// subject is the plugin in one process.
type subject struct {
	plugins ports.Plugins
	compute ports.Compute
	name    string
	options ports.Options
}

func (e *exam) contract() contract { return contracts[e.source.Kind] }

func (e *exam) in(host *pluginhost.Host) subject {
	return subject{host, e.Compute, e.source.Name, e.options}
}

// start gives a host with a new process of the plugin.
func (e *exam) start(ctx context.Context) (*pluginhost.Host, error) {
	host, err := e.NewHost()
	if err != nil {
		return nil, unfit{err}
	}
	if err = host.Name(e.source); err == nil {
		e.manifest, err = host.Describe(ctx, e.source.Kind, e.source.Name)
	}
	if err == nil {
		return host, nil
	}
	if host.Close(); ports.IsBadInput(err) {
		return nil, unfit{err}
	}
	return nil, err
}

func (e *exam) handshake(ctx context.Context) (err error) {
	e.host, err = e.start(ctx)
	return advise(err, "Call sdk.Serve first in main, with the kind and name that the file or the config gives. Do slow work when it is asked for.")
}

func (e *exam) hasEnded(ctx context.Context) bool {
	_, err := e.host.Describe(ctx, e.source.Kind, e.source.Name)
	return err != nil
}

func (e *exam) shapes(ctx context.Context) (err error) {
	c := e.contract()
	if e.answer, err = c.trial(ctx, e.in(e.host)); err != nil {
		if e.hasEnded(ctx) {
			return advise(err, "It must answer every call, if only with an error. "+c.remedy)
		}
		return advise(err, c.remedy)
	}
	if c.runs == nil {
		return nil
	}
	return c.runs(ctx, e.in(e.host))
}

func (e *exam) gradients(ctx context.Context) error {
	if check := e.contract().gradients; check != nil {
		return check(ctx, e.in(e.host))
	}
	return skip{errors.New("this kind gives the host none")}
}

// repeat runs the trial again, and compares its answer with the first.
func (e *exam) repeat(ctx context.Context, host *pluginhost.Host) error {
	c := e.contract()
	if c.same == nil {
		c.same = reflect.DeepEqual
	}
	answer, err := c.trial(ctx, e.in(host))
	if err == nil && !c.same(answer, e.answer) {
		return errors.New("it answers the same request otherwise")
	}
	return err
}

func (e *exam) determinism(ctx context.Context) error {
	const remedy = "Take all that is random from the request's seed, an option or the graph's own random numbers. " +
		"Keep no state between calls, read no clock, and sort a map's keys before ranging over it."
	if err := e.repeat(ctx, e.host); err != nil {
		return advise(fmt.Errorf("when asked again, %w", err), remedy)
	}
	host, err := e.start(ctx)
	if err == nil {
		defer host.Close()
		began := time.Now()
		err, e.duration = e.repeat(ctx, host), time.Since(began)
	}
	if err != nil {
		return advise(fmt.Errorf("in a new process, %w", err), remedy)
	}
	if alone := e.contract().alone; alone != nil {
		return alone(ctx, e.in(e.host))
	}
	return nil
}

// leastPatience is how long cancelled work may go on, beside several times the whole trial's duration.
var leastPatience = 10 * time.Second

func (e *exam) cancellation(ctx context.Context) error {
	const remedy = "Return when the context is done, release locks on the way out, and keep nothing that is half made."
	host, err := e.start(ctx)
	if err != nil {
		return err
	}
	defer host.Close()
	for _, share := range []time.Duration{32, 8, 2} {
		cut, cancel := context.WithCancel(ctx)
		timer := time.AfterFunc(e.duration/share, cancel)
		_, _ = e.contract().trial(cut, e.in(host))
		timer.Stop()
		cancel()
	}
	patience := leastPatience + 4*e.duration
	patient, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err = host.AwaitRest(patient); errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("it was still computing %v later", patience.Round(time.Second))
	} else if err == nil {
		err = e.repeat(ctx, host)
	}
	if err != nil {
		return advise(fmt.Errorf("after a call was cancelled, %w", err), remedy)
	}
	return nil
}

func (e *exam) shutdown(ctx context.Context) error {
	if e.hasEnded(ctx) {
		return skip{errors.New("the plugin ended in an earlier check")}
	}
	return advise(e.host.Shutdown(), "Exit with status 0 as soon as standard input closes. sdk.Serve does, unless something else reads or replaces that input.")
}
