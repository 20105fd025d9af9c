package parallel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
)

func TestEveryJobRunsOnce(t *testing.T) {
	runs := make([]int, 1000)
	err := Each(t.Context(), len(runs), func(job int) error { runs[job]++; return nil })
	if err != nil || slices.Min(runs) != 1 || slices.Max(runs) != 1 {
		t.Error(err, runs)
	}
}

func TestTheEarliestFailureIsReturned(t *testing.T) {
	for range 100 {
		err := Each(t.Context(), 100, func(job int) error {
			if job >= 7 {
				return fmt.Errorf("job %d", job)
			}
			return nil
		})
		if fmt.Sprint(err) != "job 7" {
			t.Fatal(err)
		}
	}
}

func TestCancellingStopsTheJobs(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	started := 0
	err := AtMost(ctx, 1, 100, func(int) error { started++; cancel(); return nil })
	if !errors.Is(err, context.Canceled) || started != 1 {
		t.Error(err, started)
	}
}
