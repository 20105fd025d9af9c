package hdf5

import (
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
)

// File is an HDF5 file that is open for reading. It is safe for concurrent use.
type File struct {
	source source
	root   Description
	// fatal is set once the file has ended a reader, so that it is given to no other.
	fatal error
}

// source tells the reader which file is meant, and lets a new reader open it again.
type source struct {
	Number     uint64
	Path       string
	Bytes      int64
	Attributes []string
}

var opened atomic.Uint64

// Open opens a file, whose objects are to be described with some attributes. What is wrong with a file is
// bad input, and does not name its path.
func Open(path string, attributes ...string) (*File, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	file := &File{source: source{Number: opened.Add(1), Path: path, Attributes: attributes}}
	if info, err := os.Stat(path); err == nil {
		file.source.Bytes = info.Size()
	}
	root, err := file.ask(task{Verb: findRoot}, nil)
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	file.root = root.Object
	return file, nil
}

// Close ends the use of the file and its objects.
func (f *File) Close() error {
	_, err := f.ask(task{Verb: closeFile}, nil)
	return err
}

// Class says what an object holds.
type Class int

// The classes. Other covers compounds, numbers of odd widths, and the like.
const (
	Other Class = iota
	Group
	Float
	Signed
	Unsigned
	String
	Reference
)

// Object is a group or a dataset. It holds nothing open.
type Object struct {
	Description
	file *File
}

// Description says what an object holds, and how.
type Description struct {
	Class Class
	// Names lists a group's members.
	Names []string
	// Attributes has those that it has, of the ones that Open named. A text is empty unless the attribute holds one string.
	Attributes map[string]string
	// Shape is row-major, and empty for a scalar.
	Shape []int
	// Size is the bytes of one value.
	Size      int
	BigEndian bool
	// Stored is the bytes that the values take in the file.
	Stored int64
	// Offset is where they start, if they lie together uncompressed. Otherwise it is 0.
	Offset int64

	Reference uint64
	Chunk     []int
	// Filters are in the order in which they were applied.
	Filters []int32
}

// Root returns the group that holds all others.
func (f *File) Root() *Object { return &Object{f.root, f} }

func (o *Object) ask(t task, into []byte) (answer, error) {
	t.Object = o.Description
	t.Object.Names, t.Object.Attributes = nil, nil
	return o.file.ask(t, into)
}

// Member describes a member of a group.
func (o *Object) Member(name string) (*Object, error) {
	member, err := o.ask(task{Verb: findMember, Names: []string{name}}, nil)
	return &Object{member.Object, o.file}, err
}

// Follow describes the object that a value of the class Reference points to.
func (o *Object) Follow(reference uint64) (*Object, error) {
	target, err := o.file.ask(task{Verb: describeObject, Object: Description{Reference: reference}}, nil)
	return &Object{target.Object, o.file}, err
}

// Strings reads a dataset of the class String, whose size the caller has found reasonable.
func (o *Object) Strings() ([]string, error) {
	if product(o.Shape) == 0 {
		return nil, nil
	}
	texts, err := o.ask(task{Verb: readStrings}, nil)
	return texts.Texts, err
}

// MemberStrings reads some members of a group in few requests. It fails unless each is one short string.
func (o *Object) MemberStrings(names []string) (texts []string, err error) {
	const together = 256
	for some := range slices.Chunk(names, together) {
		read, err := o.ask(task{Verb: readMemberStrings, Names: some}, nil)
		if err != nil {
			return nil, err
		}
		texts = append(texts, read.Texts...)
	}
	return texts, nil
}
