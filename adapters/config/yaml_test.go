package config

import (
	"strings"
	"testing"
)

func TestWhatPastingLeavesIsNamed(t *testing.T) {
	for text, cause := range map[string]string{
		"```yaml\n" + least: "line 1 has ```", "data:\n\tname: a\n": "line 2 is indented with a tab", "seed:\u00a01\n" + least: "line 1 has a no-break space",
	} {
		if _, err := loadOne(save(t, t.TempDir(), text), nil, nil); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
