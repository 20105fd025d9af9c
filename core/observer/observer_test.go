package observer

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/core/features"
	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/sdk"
	"github.com/percept-vision/percept/tests/rig"
)

const side = 6

// mirror gives back the levels that it is shown, with channels first.
type mirror struct {
	Batch int `option:"batch"`
}

func (m mirror) Outline() ports.Outline {
	return ports.Outline{Size: side, Channels: 3, Batch: m.Batch, Layers: []ports.OutlineLayer{{Name: "levels", Shape: []int{3, side, side}}, {Name: ports.OutputLogits, Shape: []int{2}}}}
}

func (m mirror) Respond(_ context.Context, pictures *picture.Stack, _ []string) ([]ports.Array, error) {
	if pictures.Len() > m.Batch {
		return nil, errors.New("too many pictures")
	}
	levels := ports.Array{Shape: []int{pictures.Len(), 3, side, side}}
	for each := range slices.Chunk(pictures.Pixels, side*side*pictures.Channels) {
		for unit := range 3 * side * side {
			levels.Values = append(levels.Values, float32(each[unit%(side*side)*pictures.Channels+unit/(side*side)%pictures.Channels]))
		}
	}
	return []ports.Array{levels}, nil
}

func (mirror) Close() {}

var mirrorPlugin = sdk.Observer(sdk.Info{Name: "mirror"}, mirror{Batch: 3}, func(_ context.Context, m mirror) (ports.Responder, error) { return m, nil })

func TestMain(m *testing.M) {
	if sdk.Requested() {
		sdk.Serve(mirrorPlugin)
	}
	m.Run()
}

func openMirror(t *testing.T) *Network {
	t.Setenv(pluginhost.FolderVariable, t.TempDir())
	plugins := rig.Must(pluginhost.New([]ports.Plugin{mirrorPlugin}, nil, zap.NewNop()))(t)
	t.Cleanup(plugins.Close)
	return rig.Must(Open(t.Context(), plugins, "mirror", nil))(t)
}

func TestPicturesAndLayersCrossWhole(t *testing.T) {
	network, random := openMirror(t), rand.NewChaCha8([32]byte{})
	var pictures []picture.Picture
	want := picture.Stack{Width: side, Height: side, Channels: 3}
	for i := range 8 {
		// The first batch is all grey.
		p := picture.New(2+20*i, 9, 1+2*(i/4))
		_, _ = random.Read(p.Pixels)
		pictures = append(pictures, p)
		want.Add(p)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	// After a call that was given up, arrays cross in messages.
	for _, way := range []string{"shared memory", "messages"} {
		last := rig.Must(network.Observer().Observe(t.Context(), pictures, "levels"))(t)["levels"]
		if !slices.Equal(last.Shape, []int{8, side, side, 3}) || !slices.EqualFunc(last.Values, want.Pixels, func(a float32, b uint8) bool { return a == float32(b) }) {
			t.Errorf("through %s, the observer's levels differ", way)
		}
		shown := features.Pictures{Names: make([]string, 8), Read: func(i int) (picture.Picture, error) { return pictures[i], nil }}
		if first := rig.Must(features.Collect(t.Context(), network, []string{"levels"}, shown, rig.Silent{}))(t)[0]; !slices.Equal(channelsLast(first).Values, last.Values) {
			t.Errorf("through %s, the features differ", way)
		}
		if _, err := network.Observer().Observe(stopped, pictures, "levels"); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
	if _, err := network.LayerShapes(t.Context(), []string{"level"}); !ports.IsBadInput(err) || !strings.Contains(err.Error(), `did you mean "levels"`) {
		t.Error(err)
	}
}

func TestClassesAreNamedOnlyByAsManyNames(t *testing.T) {
	network, two, three := openMirror(t), []string{"b", "a"}, []string{"a", "b", "c"}
	if _, err := network.NameClasses(three, two); !ports.IsBadInput(err) {
		t.Error(err)
	}
	for _, c := range [][2][]string{{three, {"0", "1"}}, {two, two}} {
		if notes := rig.Must(network.NameClasses(nil, c[0]))(t); len(notes) != 1 || !slices.Equal(network.Observer().Classes(), c[1]) {
			t.Error(notes, network.Observer().Classes())
		}
	}
}
