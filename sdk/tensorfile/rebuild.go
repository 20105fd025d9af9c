package tensorfile

import (
	"fmt"
	"strings"
)

// reference is how a pickle names a storage.
type reference struct {
	class global
	key   string
	// offset is that of a view of the storage, which PyTorch 0.3 could save.
	offset int
}

func asReference(o *object) (r reference, ok bool) {
	if o.class != classPersistent || argument[string](o, 0) != "storage" {
		return r, false
	}
	return reference{argument[global](o, 1), argument[string](o, 2), argument[int](asObject(argument[any](o, 5)), 1)}, true
}

// elementSize is 0 for an unknown type.
func (r reference) elementSize() int {
	if known, ok := r.element(); ok {
		return known.size
	}
	return map[global]int{"torch.storage.UntypedStorage": 1, "torch.ComplexFloatStorage": 8, "torch.ComplexDoubleStorage": 16}[r.class]
}

func (r reference) element() (element, bool) {
	name := strings.Replace(string(r.class), "torch.cuda.", "torch.", 1)
	return findElement(func(e element) bool { return name != "" && e.storage == name })
}

// argument is the zero value if there is none of that type.
func argument[T any](o *object, index int) (value T) {
	if index < len(o.items) {
		value, _ = o.items[index].(T)
	}
	return value
}

func isTensor(value any) bool {
	class := string(asObject(value).class)
	return strings.HasPrefix(class, "torch.") && strings.Contains(class, "._rebuild_")
}

// rebuild reads the arguments of the call with which PyTorch would make a tensor.
func rebuild(call *object, storages map[string]*storage) *view {
	for range 2 { // a parameter may hold a tensor of a subclass
		switch call.class {
		case "torch._utils._rebuild_parameter", "torch._utils._rebuild_parameter_with_state":
			call = asObject(argument[any](call, 0))
		case "torch._tensor._rebuild_from_type_v2":
			call = &object{class: argument[global](call, 0), items: asObject(argument[any](call, 2)).items}
		}
	}
	source, _ := asReference(asObject(argument[any](call, 0)))
	numbers, known := source.element()
	kind := source.class
	switch call.class {
	case "torch._utils._rebuild_tensor", "torch._utils._rebuild_tensor_v2":
	case "torch._utils._rebuild_tensor_v3":
		kind = argument[global](call, 6)
		numbers, known = findElement(func(e element) bool { return e.dtype == string(kind) })
	default:
		return &view{unreadable: fmt.Errorf("is not a plain one, but made by %q: quantised and sparse tensors are not read", call.class)}
	}
	switch {
	case !known:
		return &view{unreadable: fmt.Errorf("has numbers of the type %q, which is not read", kind)}
	case storages[source.key] == nil:
		return &view{unreadable: fmt.Errorf("has no data: %w", errCutOff)}
	}
	return &view{
		storage: storages[source.key], element: numbers, offset: source.offset + argument[int](call, 1),
		shape: integers(argument[any](call, 2)), strides: integers(argument[any](call, 3)),
	}
}

// integers gives -1, which no shape may have, for any other value.
func integers(tuple any) []int {
	items := asObject(tuple).items
	numbers := make([]int, min(len(items), maxAxes+1))
	for i := range numbers {
		var ok bool
		if numbers[i], ok = items[i].(int); !ok {
			numbers[i] = -1
		}
	}
	return numbers
}
