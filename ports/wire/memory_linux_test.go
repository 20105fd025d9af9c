package wire

import "testing"

func TestSharedMemoryOnlyGrowsAndOnlyForTheClient(t *testing.T) {
	memory, err := NewSharedMemory()
	if err != nil {
		t.Fatal(err)
	}
	defer memory.Close()
	if data, err := memory.view(5000, true); err != nil || len(data) != 5000 {
		t.Fatalf("got %d bytes, %v", len(data), err)
	}
	for _, length := range []uint64{5001, 1 << 63} {
		if _, err := memory.view(length, false); err == nil {
			t.Errorf("a server mapped %d of 5000 bytes", length)
		}
	}
	if memory.file.Truncate(10) == nil {
		t.Error("the memory shrank")
	}
}
