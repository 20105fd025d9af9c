package wire

import (
	"fmt"

	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// What a message may grow by as it is decoded. Two bytes on the wire can stand for a whole node.
const (
	maxGrowth    = 512 << 20
	messageBytes = 128
	numberBytes  = 8
	maxNesting   = 32
)

// frugalCodec is protobuf's, but refuses a message that would swell before it decodes any of it.
type frugalCodec struct{ encoding.CodecV2 }

func newCodec() frugalCodec { return frugalCodec{encoding.GetCodecV2(grpcproto.Name)} }

func (frugalCodec) Unmarshal(data mem.BufferSlice, into any) error {
	buffer, message := data.MaterializeToBuffer(mem.DefaultBufferPool()), into.(proto.Message)
	defer buffer.Free()
	if growth(buffer.ReadOnlyData(), message.ProtoReflect().Descriptor(), 0) > maxGrowth {
		return fmt.Errorf("it has too many parts, which would take over %d MiB, or is nested over %d deep", maxGrowth>>20, maxNesting)
	}
	return proto.Unmarshal(buffer.ReadOnlyData(), message)
}

// growth leaves damaged bytes for the decoder to report.
func growth(data []byte, message protoreflect.MessageDescriptor, depth int) (bytes int64) {
	if depth > maxNesting {
		return maxGrowth + 1
	}
	for len(data) > 0 && bytes <= maxGrowth {
		number, form, length := protowire.ConsumeField(data)
		if length < 0 {
			break
		}
		bytes += 2 * numberBytes
		if field := message.Fields().ByNumber(number); field != nil && form == protowire.BytesType {
			_, _, tag := protowire.ConsumeTag(data)
			content, _ := protowire.ConsumeBytes(data[tag:])
			switch field.Kind() {
			case protoreflect.MessageKind:
				bytes += messageBytes + growth(content, field.Message(), depth+1)
			case protoreflect.Int64Kind, protoreflect.Uint32Kind, protoreflect.Uint64Kind:
				bytes += numberBytes * int64(len(content))
			default:
			}
		}
		data = data[length:]
	}
	return bytes
}
