package machine

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

func diskOf(folder string) (disk, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return disk{}, err
	}
	var free uint64
	err = windows.GetDiskFreeSpaceEx(windows.StringToUTF16Ptr(folder), &free, nil, nil)
	return disk{device: filepath.VolumeName(folder), free: int64(free)}, err
}
