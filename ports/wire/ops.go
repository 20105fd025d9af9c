package wire

import (
	"github.com/percept-vision/percept/core/graph"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// encodeOp leaves the node without an operation if op is not of the public set.
func encodeOp(op graph.Op, node *wirev1.Node) {
	switch op := op.(type) {
	case graph.Input:
		node.Op = &wirev1.Node_Input{Input: &wirev1.Input{Name: op.Name, Batched: op.Batched}}
	case graph.Variable:
		node.Op = &wirev1.Node_Variable{Variable: &wirev1.Variable{
			Name: op.Name, Trainable: op.Trainable, Distribution: int32(op.Init.Distribution), Centre: op.Init.Centre, Spread: op.Init.Spread,
		}}
	case graph.Constant:
		node.Op = &wirev1.Node_Constant{Constant: &wirev1.Constant{Values: op.Values}}
	case graph.Map:
		node.Op = &wirev1.Node_Map{Map: &wirev1.Map{Func: int32(op.Func)}}
	case graph.Reduce:
		node.Op = &wirev1.Node_Reduce{Reduce: &wirev1.Reduce{Max: op.Max}}
	case graph.Reshape:
		node.Op = &wirev1.Node_Reshape{Reshape: &wirev1.Reshape{}}
	case graph.Concat:
		node.Op = &wirev1.Node_Concat{Concat: &wirev1.Concat{Axis: int64(op.Axis)}}
	case graph.Gather:
		node.Op = &wirev1.Node_Gather{Gather: &wirev1.Gather{Offset: int64(op.Offset), Strides: toInt64s(op.Strides)}}
	case graph.Scatter:
		node.Op = &wirev1.Node_Scatter{Scatter: &wirev1.Scatter{Offset: int64(op.Offset), Strides: toInt64s(op.Strides)}}
	case graph.MatMul:
		node.Op = &wirev1.Node_MatMul{MatMul: &wirev1.MatMul{TransposeA: op.TransposeA, TransposeB: op.TransposeB}}
	case graph.Conv:
		node.Op = &wirev1.Node_Conv{Conv: &wirev1.Conv{
			Stride: encodePair(op.Stride), Dilation: encodePair(op.Dilation), Padding: encodePair(op.Padding), Groups: int64(op.Groups), Makes: int32(op.Makes),
		}}
	case graph.Normalize:
		node.Op = &wirev1.Node_Normalize{Normalize: &wirev1.Normalize{Axes: toInt64s(op.Axes), Epsilon: op.Epsilon}}
	case graph.Random:
		node.Op = &wirev1.Node_Random{Random: &wirev1.Random{Site: op.Site}}
	case graph.Solve:
		node.Op = &wirev1.Node_Solve{Solve: &wirev1.Solve{}}
	}
}

// decodeOp returns nil for an operation that this version does not know.
func decodeOp(node *wirev1.Node) graph.Op {
	switch op := node.GetOp().(type) {
	case *wirev1.Node_Input:
		return graph.Input{Name: op.Input.GetName(), Batched: op.Input.GetBatched()}
	case *wirev1.Node_Variable:
		v := op.Variable
		init := graph.Init{Distribution: graph.Distribution(v.GetDistribution()), Centre: v.GetCentre(), Spread: v.GetSpread()}
		return graph.Variable{Name: v.GetName(), Trainable: v.GetTrainable(), Init: init}
	case *wirev1.Node_Constant:
		return graph.Constant{Values: op.Constant.GetValues()}
	case *wirev1.Node_Map:
		return graph.Map{Func: graph.Func(op.Map.GetFunc())}
	case *wirev1.Node_Reduce:
		return graph.Reduce{Max: op.Reduce.GetMax()}
	case *wirev1.Node_Reshape:
		return graph.Reshape{}
	case *wirev1.Node_Concat:
		return graph.Concat{Axis: int(op.Concat.GetAxis())}
	case *wirev1.Node_Gather:
		return graph.Gather{Offset: int(op.Gather.GetOffset()), Strides: toInts(op.Gather.GetStrides())}
	case *wirev1.Node_Scatter:
		return graph.Scatter{Offset: int(op.Scatter.GetOffset()), Strides: toInts(op.Scatter.GetStrides())}
	case *wirev1.Node_MatMul:
		return graph.MatMul{TransposeA: op.MatMul.GetTransposeA(), TransposeB: op.MatMul.GetTransposeB()}
	case *wirev1.Node_Conv:
		c := op.Conv
		window := graph.Window{Stride: decodePair(c.GetStride()), Dilation: decodePair(c.GetDilation()), Padding: decodePair(c.GetPadding()), Groups: int(c.GetGroups())}
		return graph.Conv{Window: window, Makes: graph.ConvTensor(c.GetMakes())}
	case *wirev1.Node_Normalize:
		return graph.Normalize{Axes: toInts(op.Normalize.GetAxes()), Epsilon: op.Normalize.GetEpsilon()}
	case *wirev1.Node_Random:
		return graph.Random{Site: op.Random.GetSite()}
	case *wirev1.Node_Solve:
		return graph.Solve{}
	}
	return nil
}

func encodePair(pair [2]int) *wirev1.Conv_Pair {
	return &wirev1.Conv_Pair{Rows: int64(pair[0]), Columns: int64(pair[1])}
}

func decodePair(pair *wirev1.Conv_Pair) [2]int {
	return [2]int{int(pair.GetRows()), int(pair.GetColumns())}
}
