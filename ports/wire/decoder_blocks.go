package wire

import (
	"errors"
	"io"

	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

const blockBytes = 4 << 20

// conduit carries arrays of any size, either way, in blocks that take turns in the shared memory.
type conduit struct {
	stream interface {
		Send(*wirev1.DecoderMessage) error
		Recv() (*wirev1.DecoderMessage, error)
	}
	// shared is nil where the processes share no memory.
	shared []byte
	// unread is the rest of the last block received.
	unread []byte
}

// deliver sends a message, and waits until it is acknowledged.
func (c *conduit) deliver(message *wirev1.DecoderMessage) error {
	err := c.send(message)
	if err == nil {
		_, err = c.stream.Recv()
	}
	return err
}

// send leaves it to the next Recv to say why a stream has ended.
func (c *conduit) send(message *wirev1.DecoderMessage) error {
	if err := c.stream.Send(message); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (c *conduit) write(data []byte) error {
	for len(data) > 0 {
		part := data[:min(len(data), blockBytes)]
		block := &wirev1.DecoderMessage_Block{Length: uint64(len(part))}
		if copy(c.shared, part) == 0 {
			block.Data = part
		}
		if err := c.deliver(&wirev1.DecoderMessage{Message: &wirev1.DecoderMessage_Block_{Block: block}}); err != nil {
			return err
		}
		data = data[len(part):]
	}
	return nil
}

func (c *conduit) read(into []byte) error {
	for len(into) > 0 {
		if len(c.unread) == 0 {
			message, err := c.stream.Recv()
			if err != nil {
				return err
			}
			block := message.GetBlock()
			if c.unread = block.GetData(); len(c.unread) == 0 && block.GetLength() <= uint64(len(c.shared)) {
				c.unread = c.shared[:block.GetLength()]
			}
			if len(c.unread) == 0 {
				return errors.New("a block of an array is missing")
			}
		}
		n := copy(into, c.unread)
		if into, c.unread = into[n:], c.unread[n:]; len(c.unread) == 0 {
			if err := c.send(&wirev1.DecoderMessage{}); err != nil {
				return err
			}
		}
	}
	return nil
}

// block is where a conduit's blocks lie.
func (m *SharedMemory) block(grow bool) ([]byte, error) {
	if m == nil {
		return nil, nil
	}
	return m.view(blockBytes, grow)
}

func eachArray(fitted []ports.LinearUnits, move func([]byte) error) error {
	for _, units := range fitted {
		for _, array := range [][]byte{reinterpret[uint8](units.Voxels), reinterpret[uint8](units.Weights), reinterpret[uint8](units.Biases)} {
			if err := move(array); err != nil {
				return err
			}
		}
	}
	return nil
}
