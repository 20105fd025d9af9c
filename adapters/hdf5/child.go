package hdf5

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/percept-vision/percept/ports"
)

// child is the reader's process, as its parent sees it.
type child struct {
	cmd     *exec.Cmd
	tasks   *gob.Encoder
	answers *gob.Decoder
	out     *bufio.Reader
}

// One reader serves all files, since the library does one thing at a time anyway. The mutex also guards File.fatal.
var (
	asking  sync.Mutex
	running *child
)

func startChild() (*child, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, readerFlag)
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	buffered := bufio.NewReader(out)
	return &child{cmd, gob.NewEncoder(in), gob.NewDecoder(buffered), buffered}, nil
}

// ask puts the answer's data in into, if that is large enough.
func (f *File) ask(t task, into []byte) (a answer, err error) {
	asking.Lock()
	defer asking.Unlock()
	switch {
	case t.Verb == closeFile && (running == nil || f.fatal != nil):
		return a, nil
	case f.fatal != nil:
		return a, f.fatal
	case running == nil:
		if running, err = startChild(); err != nil {
			return a, fmt.Errorf("cannot start the process that reads HDF5 files: %w", err)
		}
	}
	t.File = f.source
	if a, err = running.exchange(t, into); err != nil {
		f.fatal, running = running.end(), nil
		return answer{}, f.fatal
	}
	switch {
	case a.NoLibrary:
		return a, fmt.Errorf("%w%s", ErrNoLibrary, strings.TrimPrefix(a.Fault, ErrNoLibrary.Error()))
	case a.Fault != "":
		return a, ports.BadInput("%s", a.Fault)
	}
	return a, nil
}

func (c *child) exchange(t task, into []byte) (a answer, err error) {
	if err = c.tasks.Encode(t); err == nil {
		err = c.answers.Decode(&a)
	}
	if err == nil {
		a.data = resized(into, a.Bytes)
		_, err = io.ReadFull(c.out, a.data)
	}
	return a, err
}

// end says why the reader no longer answers.
func (c *child) end() error {
	_ = c.cmd.Process.Kill()
	_ = c.cmd.Wait()
	switch state := c.cmd.ProcessState; {
	case state.ExitCode() == exitSpinning:
		return ports.BadInput("the file is damaged: libhdf5 does not finish reading it")
	case strings.Contains(state.String(), os.Kill.String()):
		return errors.New("the process that reads HDF5 files was killed, perhaps for lack of memory")
	}
	return ports.BadInput("the file is damaged: libhdf5 crashes on it")
}
