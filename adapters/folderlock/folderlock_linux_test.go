package folderlock

import (
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/percept-vision/percept/tests/rig"
)

func TestPiecesExcludeThemselvesAndTheWhole(t *testing.T) {
	folder := t.TempDir()
	isRefused := func(pieces ...string) bool {
		lock, err := Take(folder, pieces...)
		if err == nil {
			lock.Release()
		}
		return errors.Is(err, ErrHeld)
	}
	piece := rig.Must(Take(folder, "a", "b"))(t)
	if !isRefused() || !isRefused("c", "b") || isRefused("c") {
		t.Error("a piece locks too much or too little")
	}
	piece.Release()
	whole := rig.Must(Take(folder))(t)
	if !isRefused() || !isRefused("c") {
		t.Error("the whole locks too little")
	}
	whole.Release()
	if left := rig.Must(os.ReadDir(folder))(t); len(left) > 0 {
		t.Error(left)
	}
}

func TestNoTwoHoldALockThatIsRemovedAndMadeAgain(t *testing.T) {
	folder := t.TempDir()
	var holders, taken atomic.Int32
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			for range 300 {
				if lock, err := Take(folder); err == nil {
					alone := holders.Add(1) == 1
					if _, err := Take(folder); !alone || !errors.Is(err, ErrHeld) {
						t.Error("the lock is not one's own")
					}
					taken.Add(1)
					holders.Add(-1)
					lock.Release()
				}
			}
		})
	}
	if workers.Wait(); taken.Load() == 0 {
		t.Error("no one had the lock")
	}
}
