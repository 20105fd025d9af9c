package compile

import (
	"slices"

	"github.com/percept-vision/percept/core/graph"
)

// placeTemporaries walks the tasks in order, taking memory for what each writes and giving it
// back after the last reader.
func (pl *placer) placeTemporaries(arenas []*arena) {
	live := map[*buffer]bool{}
	var finished []*buffer
	for i, t := range pl.tasks {
		for _, node := range t.writes {
			b := pl.buffer(node)
			if b.place != nil {
				continue
			}
			space, size := pl.home(node)
			if donor := pl.donor(t, node, space, live); donor != nil {
				b.place = donor.place
				delete(live, donor)
			} else {
				b.place = &Place{Space: space, Offset: arenas[space].take(size, pl.stacked[node])}
			}
			live[b] = space != Kept && !b.delivered
		}
		for _, read := range t.reads {
			if b := pl.buffer(read); live[b] && b.readers[len(b.readers)-1] == t {
				delete(live, b)
				finished = append(finished, b)
			}
		}
		endsStage := i+1 == len(pl.tasks) || pl.tasks[i+1].stage != t.stage
		endsWave := endsStage || pl.tasks[i+1].wave != t.wave
		finished = slices.DeleteFunc(finished, func(b *buffer) bool {
			// Other samples may still need shared memory that this one is done with.
			free := endsStage || endsWave && (stageKind(t.stage) != PerSample || b.place.Space == Private)
			if free {
				arenas[b.place.Space].give(b.place.Offset)
			}
			return free
		})
	}
}

// home picks the shortest-lived space that can hold a node.
func (pl *placer) home(node *graph.Node) (space Space, size int) {
	b, size := pl.buffer(node), node.Shape.Size()
	outlivesStage := b.delivered || b.readers[len(b.readers)-1].stage != b.writer.stage
	switch {
	case outlivesStage && stageKind(b.writer.stage) == Prepare:
		return Kept, size
	case !outlivesStage && pl.stacked[node] && pl.split[node] != nil:
		return Private, size / pl.samples
	}
	return Shared, size
}

// donor finds an input that an elementwise node can replace, which saves fetching new memory.
func (pl *placer) donor(t *task, node *graph.Node, space Space, live map[*buffer]bool) *buffer {
	if _, elementwise := node.Op.(graph.Map); !elementwise {
		return nil
	}
	for _, read := range ofShape(t.reads, node.Shape) {
		b := pl.buffer(read)
		if live[b] && b.place.Space == space && (space == Private || stageKind(t.stage) != PerSample) && pl.canOverwrite(t, node, read) {
			return b
		}
	}
	return nil
}

// arena hands out blocks of one space, at the lowest offset that fits.
type arena struct {
	blocks []block
	size   int
	// held and most count the elements in use, apart from and within tensors that grow with the batch.
	held, most map[bool]int
}

type block struct {
	start, end int
	batched    bool
}

func newArenas() (arenas []*arena) {
	for range FirstBinding {
		arenas = append(arenas, &arena{held: map[bool]int{}, most: map[bool]int{}})
	}
	return arenas
}

// batchShare is a cautious figure: the two kinds of tensor may peak at different times.
func (a *arena) batchShare() int { return min(a.most[true], a.size-a.most[false]) }

func (a *arena) take(size int, batched bool) (offset int) {
	// Blocks start on cache lines. The gap after a large one keeps tensors of equal size from
	// falling on the same cache sets.
	const line, large, gap = 16, 1024, 80
	if size = (size + line - 1) / line * line; size >= large {
		size += gap
	}
	at := 0
	for ; at < len(a.blocks) && a.blocks[at].start-offset < size; at++ {
		offset = a.blocks[at].end
	}
	a.blocks = slices.Insert(a.blocks, at, block{offset, offset + size, batched})
	a.held[batched] += size
	a.most[batched] = max(a.most[batched], a.held[batched])
	a.size = max(a.size, offset+size)
	return offset
}

func (a *arena) give(offset int) {
	at, _ := slices.BinarySearchFunc(a.blocks, offset, func(b block, offset int) int { return b.start - offset })
	a.held[a.blocks[at].batched] -= a.blocks[at].end - offset
	a.blocks = slices.Delete(a.blocks, at, at+1)
}
