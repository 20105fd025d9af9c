package wire

import (
	"context"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// echo gives back the brain as biases and the targets as weights, on the voxel that an option names.
type echo struct{ brain []float64 }

func (echo) Begin(_ context.Context, training ports.Training) (ports.Fitter, error) {
	e := echo{make([]float64, training.Voxels*len(training.Stimuli))}
	return e, training.Read(e.brain)
}

func (e echo) Fit(_ context.Context, targets ports.Array, variants []ports.Variant) ([]ports.LinearUnits, error) {
	voxel := int32(variants[0].Options["voxel"].(float64))
	return []ports.LinearUnits{{Voxels: slices.Repeat([]int32{voxel}, len(e.brain)), Weights: targets.Values, Biases: e.brain}}, nil
}

func (echo) Close() {}

func TestADecodersArraysCrossInsideMessagesAndAreChecked(t *testing.T) {
	const samples, voxels = 1100, 1001
	server := grpc.NewServer(grpc.MaxRecvMsgSize(MaxRequestBytes))
	wirev1.RegisterDecoderServer(server, decoderServer{decoder: echo{}, shared: func() ([]byte, error) { return nil, nil }})
	decoder := Decoder{Conn: connect(t, server, DialOptions()...), Explain: func(err error) error { return err }}
	var brain []float64
	fitter, err := decoder.Begin(t.Context(), ports.Training{Voxels: voxels, Stimuli: make([]int, samples), Read: func(into []float64) error {
		for i := range into {
			into[i] = float64(len(brain)) / 3
			brain = append(brain, into[i])
		}
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer fitter.Close()
	targets := ports.Array{Shape: []int{1, samples * voxels}, Values: mapSlice(brain, func(x float64) float32 { return float32(-x) })}
	fit := func(voxel int) ([]ports.LinearUnits, error) {
		return fitter.Fit(t.Context(), targets, []ports.Variant{{Area: []int{4, 9}, Options: ports.Options{"voxel": voxel}}})
	}
	if got, err := fit(1); err != nil || !slices.Equal(got[0].Biases, brain) || !slices.Equal(got[0].Weights, targets.Values) {
		t.Errorf("the arrays changed: %v", err)
	}
	if _, err := fit(2); err == nil || !strings.Contains(err.Error(), "outside the area") {
		t.Errorf("a voxel outside the area gives %v", err)
	}
}
