package wire

import (
	"context"
	"fmt"

	"google.golang.org/grpc"

	"github.com/percept-vision/percept/core/picture"
	"github.com/percept-vision/percept/ports"
	"github.com/percept-vision/percept/ports/wire/wirev1"
)

// partBytes is how much of pictures and labels one call carries, unless a single picture is more.
const partBytes = 4 << 20

type teacherServer struct {
	wirev1.UnimplementedTeacherServer
	teacher ports.Teacher
}

func serveTeacher(server grpc.ServiceRegistrar, plugin ports.Plugin) {
	wirev1.RegisterTeacherServer(server, teacherServer{teacher: plugin.(ports.Teacher)})
}

func (s teacherServer) Label(ctx context.Context, request *wirev1.TeacherRequest) (*wirev1.TeacherResponse, error) {
	labels, err := s.teacher.Label(ctx, ports.TeacherRequest{
		Options: request.GetOptions().AsMap(), Pictures: mapSlice(request.GetPictures(), decodePicture), Size: int(request.GetSize()),
		Names: mapSlice(request.GetNames(), func(name []byte) string { return string(name) }), Job: request.GetJob(),
	})
	return &wirev1.TeacherResponse{Labels: mapSlice(labels, encodePicture)}, err
}

// Label is ports.Teacher's Label over a connection. It takes any number of pictures.
func Label(ctx context.Context, conn grpc.ClientConnInterface, request ports.TeacherRequest) ([]picture.Picture, error) {
	size := request.Size
	if size < 1 || size > picture.MaxSize {
		return nil, ports.BadInput("labels must have a size from 1 to %d, not %d", picture.MaxSize, size)
	}
	options, err := encodeOptions(request.Options)
	if err != nil {
		return nil, err
	}
	// Pictures without names get empty ones.
	names := make([][]byte, len(request.Pictures))
	copy(names, mapSlice(request.Names, func(name string) []byte { return []byte(name) }))
	labels := make([]picture.Picture, 0, len(request.Pictures))
	for len(labels) < len(request.Pictures) {
		part := firstPart(request.Pictures[len(labels):], size)
		response, err := wirev1.NewTeacherClient(conn).Label(ctx, &wirev1.TeacherRequest{
			Options: options, Pictures: mapSlice(part, encodePicture), Names: names[len(labels):][:len(part)], Size: int64(size), Job: request.Job,
		})
		if err != nil {
			return nil, err
		}
		if got := len(response.GetLabels()); got != len(part) {
			return nil, fmt.Errorf("sent %d labels for %d pictures", got, len(part))
		}
		for _, label := range mapSlice(response.GetLabels(), decodePicture) {
			if label.Width != size || label.Height != size || label.Channels != 1 || len(label.Pixels) != size*size {
				return nil, fmt.Errorf("sent a label of %d × %d × %d in %d bytes, and not of %d × %[5]d × 1", label.Width, label.Height, label.Channels, len(label.Pixels), size)
			}
			labels = append(labels, label)
		}
	}
	return labels, nil
}

func firstPart(pictures []picture.Picture, size int) []picture.Picture {
	bytes := 0
	for i, p := range pictures {
		if bytes += len(p.Pixels) + size*size; bytes > partBytes && i > 0 {
			return pictures[:i]
		}
	}
	return pictures
}
