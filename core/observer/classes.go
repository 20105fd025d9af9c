package observer

import (
	"fmt"

	"github.com/percept-vision/percept/ports"
)

// NameClasses prepares the network to classify. Names that are given replace its own. If there are
// neither, it takes those of the data if they are as many. The notes say what was assumed.
func (n *Network) NameClasses(given, data []string) (notes []string, err error) {
	count := len(n.traits.Classes)
	switch {
	case count == 0:
		return nil, ports.BadInput("%s gives no logits, so it cannot classify: it must return [pictures, classes], alone or under the name %q", n.traits.Name, ports.OutputLogits)
	case len(given) == count:
		n.traits.Classes = given
	case len(given) > 0:
		return nil, ports.BadInput("%s has %d classes, but %d are named", n.traits.Name, count, len(given))
	case len(n.outline.Classes) > 0:
	case len(data) == count:
		const shown = 16
		n.traits.Classes = data
		notes = append(notes, fmt.Sprintf("The observer names no classes, so they are taken to be the data's %d, in an order that starts %q. "+
			"If it has another, name them in its script.", count, data[:min(count, shown)]))
	default:
		notes = append(notes, fmt.Sprintf("The observer names no classes, so they are numbered from 0 to %d.", count-1))
	}
	return notes, nil
}
