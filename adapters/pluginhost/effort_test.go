package pluginhost

import (
	"fmt"
	"testing"
	"time"
)

func TestPagingInAMappedFileIsWork(t *testing.T) {
	after := func(fetched int) effort {
		const counts = "rchar: 4092\nwchar: 12\nsyscr: 9\nsyscw: 1\nread_bytes: %d\nwrite_bytes: 0\ncancelled_write_bytes: 0\n"
		return effort{known: true, bytes: bytesMoved(fmt.Sprintf(counts, fetched))}
	}
	if after(1<<20).idleSince(after(0), time.Second) || !after(0).idleSince(after(0), time.Second) {
		t.Error("only the plugin that fetches nothing is idle")
	}
}
