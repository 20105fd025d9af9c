// Package hdf5 reads and writes HDF5 files with the system's libhdf5, which it loads when the first
// one is opened. A file cannot make it open another file or load a filter plugin. A damaged one can
// make it crash or spin, so files are read in a child process.
package hdf5

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/percept-vision/percept/ports"
)

// LibraryVariable names the environment variable that gives libhdf5's path.
const LibraryVariable = "PERCEPT_HDF5"

// ErrNoLibrary is wrapped by the error for a libhdf5 that is missing or too old. Like a device that cannot start, it is
// the user's to mend.
var ErrNoLibrary = ports.BadInput("libhdf5 1.10.3 or later is needed for HDF5 and MAT v7.3 files")

type id = int64

// The values of libhdf5's constants, which have not changed since 1.10.
const (
	defaults id = 0 // H5P_DEFAULT, H5S_ALL and H5E_DEFAULT

	externalLink = 64

	groupID, datasetID = 2, 5

	integerClass, floatClass, stringClass, referenceClass, enumClass = 0, 1, 3, 7, 8

	contiguousLayout, chunkedLayout, virtualLayout = 1, 2, 3

	bigEndianOrder, spacePadded = 1, 2

	mostAxes = 32
)

// h5 is the library. Its fields are the C functions' names, less "H5". Use it only within call.
var h5 struct {
	open            func() int32
	freeMemory      func(memory *byte) int32
	eSetAuto        func(stack id, report, data uintptr) int32
	eWalk           func(stack id, direction int32, visit, data uintptr) int32
	plSetLoading    func(mask uint32) int32
	lUnregister     func(class int32) int32
	lIterate        func(group id, index, order int32, position *uint64, visit, data uintptr) int32
	fOpen           func(path string, flags uint32, access id) id
	iGetType        func(object id) int32
	iDecRef         func(object id) int32
	rCreate         func(reference *uint64, place id, name string, kind int32, space id) int32
	rDereference    func(place, access id, kind int32, reference *uint64) id
	aExists         func(object id, name string) int32
	aOpen           func(object id, name string, access id) id
	aGetType        func(attribute id) id
	aGetSpace       func(attribute id) id
	aRead           func(attribute, memoryType id, into unsafe.Pointer) int32
	dGetType        func(dataset id) id
	dGetSpace       func(dataset id) id
	dGetCreatePlist func(dataset id) id
	dGetOffset      func(dataset id) int64
	dGetStorageSize func(dataset id) uint64
	dRead           func(dataset, memoryType, memorySpace, fileSpace, transfer id, into unsafe.Pointer) int32
	dGetChunkSize   func(dataset id, start, size *uint64) int32
	dReadChunk      func(dataset, transfer id, start *uint64, skippedFilters *uint32, into *byte) int32
	pGetFilters     func(list id) int32
	pGetFilter      func(list id, index uint32, flags, valueCount, values, nameSize, name, configuration uintptr) int32
	pGetLayout      func(list id) int32
	pGetExternal    func(list id) int32
	pGetChunk       func(list id, most int32, lengths *uint64) int32
	sGetDims        func(space id, lengths, limits *uint64) int32
	sGetPoints      func(space id) int64
	sCreateSimple   func(axes int32, lengths, limits *uint64) id
	sSelectSlab     func(space id, operation int32, start, stride, count, block *uint64) int32
	tGetClass       func(datatype id) int32
	tGetSize        func(datatype id) uintptr
	tGetPrecision   func(datatype id) uintptr
	tGetEbias       func(datatype id) uintptr
	tGetOrder       func(datatype id) int32
	tGetSign        func(datatype id) int32
	tGetStrpad      func(datatype id) int32
	tIsVariableStr  func(datatype id) int32
	tCreate         func(class int32, size uintptr) id
	fCreate         func(path string, flags uint32, creation, access id) id
	gCreate         func(place id, name string, link, creation, access id) id
	dCreate         func(place id, name string, datatype, space, link, creation, access id) id
	dWrite          func(dataset, memoryType, memorySpace, fileSpace, transfer id, from unsafe.Pointer) int32

	nativeDouble id

	// The two callbacks are made once, as purego never frees one. Both append to visited.
	visitLink, visitError uintptr
	visited               []string
}

// symbols has the C names. Where there are two, older versions have only the second.
var symbols = map[string]any{
	"H5open": &h5.open, "H5free_memory": &h5.freeMemory,
	"H5Eset_auto2": &h5.eSetAuto, "H5Ewalk2": &h5.eWalk, "H5PLset_loading_state": &h5.plSetLoading,
	"H5Lunregister": &h5.lUnregister, "H5Literate2 H5Literate": &h5.lIterate, "H5Fopen": &h5.fOpen,
	"H5Iget_type": &h5.iGetType, "H5Idec_ref": &h5.iDecRef, "H5Rcreate": &h5.rCreate, "H5Rdereference2": &h5.rDereference,
	"H5Aexists": &h5.aExists, "H5Aopen": &h5.aOpen, "H5Aget_type": &h5.aGetType, "H5Aget_space": &h5.aGetSpace, "H5Aread": &h5.aRead,
	"H5Dget_type": &h5.dGetType, "H5Dget_space": &h5.dGetSpace, "H5Dget_create_plist": &h5.dGetCreatePlist,
	"H5Dget_offset": &h5.dGetOffset, "H5Dget_storage_size": &h5.dGetStorageSize, "H5Dread": &h5.dRead,
	"H5Dget_chunk_storage_size": &h5.dGetChunkSize, "H5Dread_chunk1 H5Dread_chunk": &h5.dReadChunk,
	"H5Pget_nfilters": &h5.pGetFilters, "H5Pget_filter2": &h5.pGetFilter,
	"H5Pget_layout": &h5.pGetLayout, "H5Pget_external_count": &h5.pGetExternal, "H5Pget_chunk": &h5.pGetChunk,
	"H5Sget_simple_extent_dims": &h5.sGetDims, "H5Sget_simple_extent_npoints": &h5.sGetPoints,
	"H5Screate_simple": &h5.sCreateSimple, "H5Sselect_hyperslab": &h5.sSelectSlab,
	"H5Tget_class": &h5.tGetClass, "H5Tget_size": &h5.tGetSize, "H5Tget_precision": &h5.tGetPrecision,
	"H5Tget_ebias": &h5.tGetEbias, "H5Tget_order": &h5.tGetOrder, "H5Tget_sign": &h5.tGetSign,
	"H5Tget_strpad": &h5.tGetStrpad, "H5Tis_variable_str": &h5.tIsVariableStr,
	"H5Tcreate": &h5.tCreate, "H5Fcreate": &h5.fCreate, "H5Gcreate2": &h5.gCreate, "H5Dcreate2": &h5.dCreate, "H5Dwrite": &h5.dWrite,
}

// Load finds the library and prepares it, the first time that it is called.
var Load = sync.OnceValue(func() error {
	if path := os.Getenv(LibraryVariable); path != "" {
		if err := bind(path); err != nil {
			return fmt.Errorf("%w, and %s does not name it (%w): install it with %s", ErrNoLibrary, LibraryVariable, err, installCommands)
		}
		return nil
	}
	for _, name := range libraryNames() {
		if bind(name) == nil {
			return nil
		}
	}
	return fmt.Errorf("%w: install it with %s, or set %s to its path", ErrNoLibrary, installCommands, LibraryVariable)
})

func bind(name string) error {
	lookUp, err := openLibrary(name)
	if err != nil {
		return err
	}
	for names, function := range symbols {
		var address uintptr
		for symbol := range strings.FieldsSeq(names) {
			if address, err = lookUp(symbol); err == nil {
				break
			}
		}
		if err != nil {
			return err
		}
		purego.RegisterFunc(function, address)
	}
	if h5.open() < 0 || h5.plSetLoading(0) < 0 || h5.lUnregister(externalLink) < 0 {
		return fmt.Errorf("%s does not start", name)
	}
	double, err := lookUp("H5T_NATIVE_DOUBLE_g")
	if err != nil {
		return err
	}
	h5.nativeDouble = **(**id)(unsafe.Pointer(&double))
	h5.visitLink = purego.NewCallback(func(_ uintptr, name *byte, _, _ uintptr) uintptr {
		h5.visited = append(h5.visited, goString(name))
		return 0
	})
	h5.visitError = purego.NewCallback(func(_ uintptr, entry *errorEntry, _ uintptr) uintptr {
		h5.visited = append(h5.visited, goString(entry.description))
		return 0
	})
	return nil
}

// errorEntry is H5E_error2_t.
type errorEntry struct {
	_           [3]id
	_           uint32
	_           [2]*byte
	description *byte
}

func goString(text *byte) string {
	length := 0
	for text != nil && *(*byte)(unsafe.Add(unsafe.Pointer(text), length)) != 0 {
		length++
	}
	return string(unsafe.Slice(text, length))
}

var turn sync.Mutex

// session keeps the first failure of some calls, and the identifiers to release. libhdf5 refuses
// the identifier that a failed call returns, so a run of calls needs only one check.
type session struct {
	err  error
	held []id
	// writing means that a failure is not the fault of a file.
	writing bool
}

// call gives work the library to itself, on one thread, since some builds keep errors by thread.
func call(work func(*session)) error {
	turn.Lock()
	defer turn.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	h5.eSetAuto(defaults, 0, 0)
	var s session
	work(&s)
	for _, object := range s.held {
		h5.iDecRef(object)
	}
	return s.err
}

func (s *session) check(status int32) int32 {
	if status < 0 && s.err == nil {
		h5.visited = nil
		h5.eWalk(defaults, 0, h5.visitError, 0)
		if s.err = explain(h5.visited); s.writing {
			s.err = fmt.Errorf("libhdf5 cannot write: %s", strings.Join(h5.visited[:min(len(h5.visited), 1)], ""))
		}
	}
	return status
}

func (s *session) hold(object id) id {
	if object < 0 {
		s.check(-1)
	} else {
		s.held = append(s.held, object)
	}
	return object
}

func (s *session) refuse(format string, args ...any) {
	if s.err == nil {
		s.err = ports.BadInput(format, args...)
	}
}

// explain words the library's errors, which come innermost first.
func explain(causes []string) error {
	all := strings.Join(causes, "\n")
	switch {
	case strings.Contains(all, "truncated file"):
		return ports.BadInput("the file is cut off (%s)", causes[0])
	case strings.Contains(all, "link class"):
		return ports.BadInput("it links to another file, and such links are not followed: name that file instead")
	case strings.Contains(all, "is not registered"):
		return ports.BadInput("it is compressed with a filter that libhdf5 lacks, such as LZF or Blosc: save it with gzip or without compression")
	case strings.Contains(all, "unable to lock"):
		return ports.BadInput("the file cannot be locked: close it in the program that is writing it, or set HDF5_USE_FILE_LOCKING=FALSE")
	}
	return ports.BadInput("the file is damaged or cut off (libhdf5: %s)", strings.SplitN(all, "\n", 2)[0])
}
