//go:build linux

package libraries

import "testing"

func TestTheLibrariesSuitBothDriverAndGPU(t *testing.T) {
	for _, test := range []struct{ driver, capability, want int }{{12010, 90, 12}, {13020, 90, 13}, {13000, 70, 12}, {14000, 120, 13}, {11080, 70, 11}} {
		if got := Newest(test.driver, test.capability); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}
