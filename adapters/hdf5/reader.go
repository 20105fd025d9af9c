package hdf5

import (
	"bufio"
	"encoding/gob"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/percept-vision/percept/adapters/tiling"
)

const (
	// readerFlag makes any program that imports this package, a test too, serve as the reader.
	readerFlag = "--read-hdf5"
	// exitSpinning is the status of a reader whose task has outrun its allowance.
	exitSpinning = 3
)

func init() {
	if len(os.Args) == 2 && os.Args[1] == readerFlag {
		serve()
		os.Exit(0)
	}
}

type verb int

const (
	findRoot verb = iota
	closeFile
	describeObject
	findMember
	readStrings
	readMemberStrings
	readBlock
	readChunks
)

// task is one request to the reader.
type task struct {
	Verb   verb
	File   source
	Object Description
	// Names are members'.
	Names []string
	Block tiling.Box
}

// answer is followed by so many Bytes of data.
type answer struct {
	Fault     string
	NoLibrary bool
	Object    Description
	Texts     []string
	// Lengths divide the data into chunks.
	Lengths []int
	Bytes   int
	data    []byte
}

// allowance is processor time, which a slow disk or a busy machine does not use up. A sound file needs a few thousandths of it.
func (t task) allowance() time.Duration {
	mebibytes := (t.File.Bytes + int64(product(t.Block.Count)*t.Object.Size)) >> 20
	return time.Second * time.Duration(min(1+mebibytes, 60))
}

// serve answers tasks until its input closes, as it does however the parent ends.
func serve() {
	// A terminal or a scheduler signals every process, and the parent may need to finish a read.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	var deadline atomic.Int64
	go func() {
		for range time.Tick(time.Second / 4) {
			if now, limit := int64(processorTime()), deadline.Load(); limit > 0 && now > limit {
				os.Exit(exitSpinning)
			}
		}
	}()
	out := bufio.NewWriter(os.Stdout)
	tasks, answers, r := gob.NewDecoder(os.Stdin), gob.NewEncoder(out), reader{files: map[uint64]id{}}
	for {
		var t task
		if tasks.Decode(&t) != nil {
			return
		}
		a := r.answer(t, &deadline)
		a.Bytes = len(a.data)
		// A parent that has gone is noticed at the next task.
		_ = answers.Encode(a)
		_, _ = out.Write(a.data)
		_ = out.Flush()
	}
}

type reader struct {
	files map[uint64]id
	// buffer is reused from block to block.
	buffer []byte
}

func (r *reader) answer(t task, deadline *atomic.Int64) (a answer) {
	if err := Load(); err != nil {
		return answer{Fault: err.Error(), NoLibrary: true}
	}
	deadline.Store(int64(processorTime() + t.allowance()))
	defer deadline.Store(0)
	if err := call(func(s *session) { a = r.do(s, t) }); err != nil {
		return answer{Fault: err.Error()}
	}
	return a
}

func (r *reader) do(s *session, t task) (a answer) {
	file, isOpen := r.files[t.File.Number]
	if t.Verb == closeFile {
		if delete(r.files, t.File.Number); isOpen {
			s.hold(file)
		}
		return a
	}
	if !isOpen {
		if file = h5.fOpen(t.File.Path, 0, defaults); file < 0 {
			s.check(-1)
			return a
		}
		r.files[t.File.Number] = file
	}
	switch t.Verb {
	case findRoot:
		a.Object = describeMember(s, t, file, file, "/")
	case describeObject:
		a.Object = describe(s, t, file, t.Object.Reference)
	default:
		if object := s.follow(file, t.Object.Reference); s.err == nil {
			a = r.look(s, t, file, object)
		}
	}
	return a
}

func (r *reader) look(s *session, t task, file, object id) (a answer) {
	switch t.Verb {
	case findMember:
		a.Object = describeMember(s, t, file, object, t.Names[0])
	case readStrings:
		a.Texts = s.strings(object, product(t.Object.Shape))
	case readMemberStrings:
		a.Texts = s.memberStrings(file, object, t.Names)
	case readBlock:
		r.buffer = resized(r.buffer, product(t.Block.Count)*t.Object.Size)
		// The library leaves values that were never written as they are, if the file says so.
		clear(r.buffer)
		s.readBlock(object, t, r.buffer)
		a.data = r.buffer
	case readChunks:
		r.buffer, a.Lengths = storedChunks(object, t, r.buffer[:0])
		a.data = r.buffer
	}
	return a
}
