// Package partfiles keeps the finished parts of long work as files in a folder.
package partfiles

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/percept-vision/percept/adapters/wholefile"
	"github.com/percept-vision/percept/ports"
)

// A file is the head, the part, and the CRC-32C of both.
const (
	head       = "percept-part 1\n"
	extension  = ".part"
	bufferSize = 1 << 18
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// By default, work under way is stored every usualPause, or less often if that would take more than
// one part in workPerSave of the time.
const (
	usualPause  = time.Minute
	workPerSave = 50
)

// Folder is a ports.Parts.
type Folder struct {
	path  string
	every time.Duration
	now   func() time.Time

	lock sync.Mutex
	due  time.Time
}

// New makes nothing until a part is stored. Work is due at the given interval, or at the default pace if that is 0.
func New(path string, every time.Duration) *Folder {
	f := &Folder{path: path, every: every, now: time.Now}
	f.rest(f.now())
	return f
}

// Due implements ports.Parts.
func (f *Folder) Due() bool {
	f.lock.Lock()
	defer f.lock.Unlock()
	return !f.now().Before(f.due)
}

// rest ends a save that began at some time.
func (f *Folder) rest(began time.Time) {
	f.lock.Lock()
	defer f.lock.Unlock()
	now, pause := f.now(), f.every
	if pause == 0 {
		pause = max(usualPause, workPerSave*now.Sub(began))
	}
	f.due = now.Add(pause)
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// place gives each element of a key a name that is its own on any file system.
func (f *Folder) place(key string) string {
	path := f.path
	for element := range strings.SplitSeq(key, "/") {
		sum := sha256.Sum256([]byte(element))
		path = filepath.Join(path, fmt.Sprintf("%.40s-%x", unsafeInName.ReplaceAllString(element, "_"), sum[:6]))
	}
	return path
}

// Has reports whether a part is stored, without reading it.
func (f *Folder) Has(key string) bool {
	_, err := os.Stat(f.place(key) + extension)
	return err == nil
}

// Store implements ports.Parts.
func (f *Folder) Store(key string, write func(io.Writer) error) error {
	defer f.rest(f.now())
	err := wholefile.Put(f.place(key)+extension, func(file io.Writer) error {
		sum := crc32.New(castagnoli)
		out := bufio.NewWriterSize(io.MultiWriter(file, sum), bufferSize)
		_, _ = out.WriteString(head)
		if err := write(out); err != nil {
			return err
		}
		if err := out.Flush(); err != nil {
			return err
		}
		return binary.Write(file, binary.LittleEndian, sum.Sum32())
	})
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", key, err)
	}
	return nil
}

// Load implements ports.Parts. It checks the whole file before any of it is used.
func (f *Folder) Load(key string, read func(io.Reader) error) (found bool, err error) {
	path := f.place(key) + extension
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer file.Close()
	part, err := checked(file)
	if err != nil {
		return false, ports.BadInput("%q %w: restore it, or remove it to have that part computed again", path, err)
	}
	if err := read(bufio.NewReaderSize(part, bufferSize)); err != nil {
		return false, fmt.Errorf("cannot resume from %q: %w", path, err)
	}
	return true, nil
}

func checked(file *os.File) (io.Reader, error) {
	size, err := file.Seek(0, io.SeekEnd)
	end, start, sum := size-crc32.Size, make([]byte, len(head)), crc32.New(castagnoli)
	var stored uint32
	if err == nil {
		_, err = file.ReadAt(start, 0)
	}
	if err == nil && string(start) != head {
		return nil, fmt.Errorf("begins with %q, and this program reads %q", start, head)
	}
	if err == nil {
		_, err = io.CopyBuffer(sum, io.NewSectionReader(file, 0, end), make([]byte, bufferSize))
	}
	if err == nil {
		err = binary.Read(io.NewSectionReader(file, end, crc32.Size), binary.LittleEndian, &stored)
	}
	if err != nil {
		return nil, fmt.Errorf("is damaged (%w)", err)
	}
	if stored != sum.Sum32() {
		return nil, errors.New("is damaged (its checksum differs)")
	}
	return io.NewSectionReader(file, int64(len(head)), end-int64(len(head))), nil
}

// Forget implements ports.Parts.
func (f *Folder) Forget(key string) error {
	return errors.Join(os.RemoveAll(f.place(key)+extension), os.RemoveAll(f.place(key)))
}
