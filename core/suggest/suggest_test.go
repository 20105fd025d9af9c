package suggest

import (
	"strings"
	"testing"

	"github.com/percept-vision/percept/ports"
)

func TestUnknown(t *testing.T) {
	keys := []string{"seed", "epochs", "batch"}
	for _, c := range []struct {
		word  string
		known []string
		want  string
	}{
		{"epoch", keys, `unknown key "epoch": did you mean "epochs"?`},
		{"SEED", keys, `unknown key "SEED": did you mean "seed"?`},
		{"zzzz", keys, `unknown key "zzzz": did you mean "seed"? The choices are batch, epochs, seed`},
		{"ab", []string{"bb", "aa"}, `unknown key "ab": did you mean "aa"?`},
		{"\x1b[2J", nil, `unknown key "\x1b[2J": there are none to choose from`},
	} {
		if err := Unknown("key", c.word, c.known); !ports.IsBadInput(err) || err.Error() != c.want {
			t.Errorf("got %v, want bad input: %s", err, c.want)
		}
	}
	if err := Unknown("key", strings.Repeat("x", 1<<20), keys); len(err.Error()) > 300 {
		t.Errorf("a long word gave a message of %d bytes", len(err.Error()))
	}
}
