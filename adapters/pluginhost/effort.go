package pluginhost

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// effort is the work that a group of processes has done since they started.
type effort struct {
	// known is false on a system that does not tell.
	known     bool
	processor time.Duration
	// bytes were read or written.
	bytes int64
}

// effort reads Linux's /proc.
func (g *group) effort() (total effort) {
	// The fields of stat that follow the command's name, and the unit of its times.
	const groupField, firstTime, lastTime, jiffy = 2, 11, 14, 10 * time.Millisecond
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range processes {
		stat, _ := os.ReadFile(folder + "/stat")
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) <= lastTime || string(fields[groupField]) != strconv.Itoa(g.id) {
			continue
		}
		for _, field := range fields[firstTime : lastTime+1] {
			jiffies, _ := strconv.Atoi(string(field))
			total.processor += time.Duration(jiffies) * jiffy
		}
		counts, _ := os.ReadFile(folder + "/io")
		total.known, total.bytes = true, total.bytes+bytesMoved(string(counts))
	}
	return total
}

// bytesMoved counts what was fetched from storage too, since that is all that shows of a mapped
// file, or of one long read before it returns. Weights are loaded in both ways.
func bytesMoved(counts string) int64 {
	var read, written, fetched, calls int64
	_, _ = fmt.Sscanf(counts, "rchar: %d\nwchar: %d\nsyscr: %d\nsyscw: %d\nread_bytes: %d", &read, &written, &calls, &calls, &fetched)
	return read + written + fetched
}

// idleSince allows for a runtime's own housekeeping. The sums fall when a process leaves the group.
func (e effort) idleSince(earlier effort, elapsed time.Duration) bool {
	const bytesPerSecond = 4 << 10
	traffic := max(e.bytes-earlier.bytes, earlier.bytes-e.bytes)
	return e.known && (e.processor-earlier.processor).Abs() <= elapsed/100 && float64(traffic) <= bytesPerSecond*elapsed.Seconds()
}
