package tensorfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// This file turns a pickle of protocol 2 to 5 into inert data. gopickle would not do: it allocates
// whatever length a file claims, and refuses the ordered dictionaries that Python 2 wrote.

// A pickle's values are nil, int, string, global, *object, or passedOver for what no tensor needs.
type (
	global     string
	passedOver struct{}
	// object is a container, or the record of a call that is never made.
	object struct {
		// class is empty for a tuple, list or set.
		class global
		// items are a container's members or a call's arguments.
		items []any
		// entries are a dictionary's. Only strings are kept as keys.
		entries map[string]any
		state   any
	}
)

const (
	classDict, classPersistent, classUnknown global = "dict", "persistent", "unknown"

	opProtocol = 0x80
	// maxOperations bounds time and memory. One that makes a container counts for more, so a tensor takes about 100.
	maxOperations           = 8 << 20
	objectCost, entriesCost = 6, 16
	maxNameBytes            = 1024
)

var errLongIndex = fmt.Errorf("what it holds beside its tensors is past the limit of %d MiB or %d million pickle operations: save the model's state_dict alone",
	maxIndexBytes>>20, maxOperations>>20)

// operands gives the width of the number that follows an opcode. With counted, that many bytes follow it.
var operands = [256]struct {
	width   int
	counted bool
}{
	opProtocol: {1, false}, 0x95: {8, false}, 'K': {1, false}, 'M': {2, false}, 'J': {4, false}, 'G': {8, false},
	'q': {1, false}, 'r': {4, false}, 'h': {1, false}, 'j': {4, false},
	0x8a: {1, true}, 0x8b: {4, true}, 'U': {1, true}, 'T': {4, true}, 0x8c: {1, true}, 'X': {4, true}, 0x8d: {8, true},
	'C': {1, true}, 'B': {4, true}, 0x8e: {8, true}, 0x96: {8, true},
}

// unpickler reads pickles that follow one another.
type unpickler struct {
	source *bufio.Reader
	// read counts the bytes that it has taken.
	read       int64
	operations int
	stack      []any
	marks      []int
	memo       []any
	// persistent lists the references to storages.
	persistent []*object
	err        error
}

func (u *unpickler) load() (any, error) {
	u.stack, u.marks, u.memo = nil, nil, nil
	for ; u.operations < maxOperations; u.operations++ {
		op := byte(u.number(1))
		number, text := u.number(operands[op].width), ""
		if operands[op].counted {
			text = u.text(number)
		}
		if op == '.' {
			return u.pop(), u.err
		}
		if u.step(op, number, text); u.err != nil {
			return nil, u.err
		}
	}
	return nil, errLongIndex
}

// step carries out one opcode, named here as Python's pickletools names it.
func (u *unpickler) step(op byte, number uint64, text string) {
	switch op {
	case opProtocol, 0x95: // PROTO, FRAME
	case 'N': // NONE
		u.push(nil)
	case 'K', 'M', 'J': // BININT
		u.push(int(int32(number)))
	case 0x8a, 0x8b: // LONG
		u.push(long(text))
	case 'U', 'T', 0x8c, 'X', 0x8d: // BINSTRING, BINUNICODE
		u.push(text)
	case 'G', 0x88, 0x89, 'C', 'B', 0x8e, 0x96: // BINFLOAT, NEWTRUE, NEWFALSE, BINBYTES, BYTEARRAY
		u.push(passedOver{})
	case 'I', 'L': // INT and LONG as text, in which Python 2 wrote large numbers
		u.line()
		u.push(passedOver{})
	case 'c': // GLOBAL
		u.push(global(u.line() + "." + u.line()))
	case 0x93: // STACK_GLOBAL
		name, _ := u.pop().(string)
		module, _ := u.pop().(string)
		u.push(global(fmt.Sprintf("%.100s.%.100s", module, name)))
	case '(': // MARK
		u.marks = append(u.marks, len(u.stack))
	case '0': // POP
		u.pop()
	case '1': // POP_MARK
		u.marked()
	case 'q', 'r': // BINPUT
		u.remember(number)
	case 0x94: // MEMOIZE
		u.remember(uint64(len(u.memo)))
	case 'h', 'j': // BINGET
		u.push(u.recall(number))
	case ')', ']', 0x8f: // EMPTY_TUPLE, EMPTY_LIST, EMPTY_SET
		u.pushNew(&object{})
	case '}': // EMPTY_DICT
		u.pushNew(&object{class: classDict})
	case 0x85, 0x86, 0x87: // TUPLE1 to TUPLE3
		u.pushNew(&object{items: u.take(int(op - 0x84))})
	case 't', 0x91: // TUPLE, FROZENSET
		u.pushNew(&object{items: u.marked()})
	case 'a': // APPEND
		u.extend(u.take(1))
	case 'e', 0x90: // APPENDS, ADDITEMS
		u.extend(u.marked())
	case 's': // SETITEM
		u.set(u.take(2))
	case 'u': // SETITEMS
		u.set(u.marked())
	case 0x92: // NEWOBJ_EX
		u.pop()
		fallthrough
	case 'R', 0x81: // REDUCE, NEWOBJ
		arguments := asObject(u.pop()).items
		class, _ := u.pop().(global)
		if class == "" {
			class = classUnknown
		}
		u.pushNew(&object{class: class, items: arguments})
	case 'o': // OBJ
		u.marked()
		u.pushNew(&object{})
	case 'b': // BUILD
		state := u.pop()
		asObject(u.top()).state = state
	case 'Q': // BINPERSID
		reference := &object{class: classPersistent, items: asObject(u.pop()).items}
		u.persistent = append(u.persistent, reference)
		u.pushNew(reference)
	default:
		u.fail(fmt.Errorf("%w (pickle opcode %#x)", errCutOff, op))
	}
}

// asObject treats any other value as an empty object.
func asObject(value any) *object {
	if o, ok := value.(*object); ok {
		return o
	}
	return &object{}
}

func long(text string) any {
	if len(text) > 8 {
		return passedOver{}
	}
	var padded [8]byte
	copy(padded[:], text)
	unused := 64 - 8*len(text)
	return int(int64(little.Uint64(padded[:])) << unused >> unused)
}

func (u *unpickler) fail(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCutOff
	}
	if u.err == nil {
		u.err = err
	}
}

func (u *unpickler) spend(count uint64) bool {
	if count > uint64(maxIndexBytes-u.read) {
		u.fail(errLongIndex)
		return false
	}
	u.read += int64(count)
	return true
}

func (u *unpickler) number(width int) (number uint64) {
	u.spend(uint64(width))
	for i := range width {
		next, err := u.source.ReadByte()
		u.fail(err)
		number |= uint64(next) << (8 * i)
	}
	return number
}

func (u *unpickler) text(length uint64) string {
	if !u.spend(length) {
		return ""
	}
	text := make([]byte, length)
	_, err := io.ReadFull(u.source, text)
	u.fail(err)
	return string(text)
}

func (u *unpickler) line() string {
	line, err := u.source.ReadSlice('\n')
	u.fail(err)
	u.spend(uint64(len(line)))
	return string(bytes.TrimSpace(line))
}

func (u *unpickler) push(value any) { u.stack = append(u.stack, value) }

func (u *unpickler) pushNew(o *object) {
	u.operations += objectCost
	u.push(o)
}

// remember counts each place that it adds to the memo, which Python fills in order.
func (u *unpickler) remember(place uint64) {
	if added := int(place) + 1 - len(u.memo); added > 0 {
		if u.operations += 2 * added; u.operations >= maxOperations {
			return
		}
		u.memo = append(u.memo, make([]any, added)...)
	}
	u.memo[place] = u.top()
}

func (u *unpickler) recall(place uint64) any {
	if place >= uint64(len(u.memo)) {
		return nil
	}
	return u.memo[place]
}

func (u *unpickler) top() any {
	if len(u.stack) == 0 {
		u.fail(errCutOff)
		return nil
	}
	return u.stack[len(u.stack)-1]
}

func (u *unpickler) pop() any {
	value := u.top()
	u.stack = u.stack[:max(len(u.stack)-1, 0)]
	return value
}

func (u *unpickler) take(count int) []any {
	rest := len(u.stack) - count
	if count < 0 || rest < 0 {
		u.fail(errCutOff)
		return nil
	}
	taken := slices.Clone(u.stack[rest:])
	u.stack = u.stack[:rest]
	return taken
}

func (u *unpickler) marked() []any {
	if len(u.marks) == 0 {
		u.fail(errCutOff)
		return nil
	}
	mark := u.marks[len(u.marks)-1]
	u.marks = u.marks[:len(u.marks)-1]
	return u.take(len(u.stack) - mark)
}

// extend adds to a plain list or set. No tensor is looked for in what a class makes of its members.
func (u *unpickler) extend(items []any) {
	if list := asObject(u.top()); list.class == "" {
		list.items = append(list.items, items...)
	}
}

func (u *unpickler) set(pairs []any) {
	dict := asObject(u.top())
	if u.operations += len(pairs); dict.entries == nil {
		u.operations += entriesCost
	}
	for pair := range slices.Chunk(pairs, 2) {
		dict.set(pair)
	}
}

func (o *object) set(pair []any) {
	if len(pair) != 2 {
		return
	}
	if key, ok := pair[0].(string); ok && len(key) <= maxNameBytes {
		if o.entries == nil {
			o.entries = map[string]any{}
		}
		o.entries[key] = pair[1]
	}
}
