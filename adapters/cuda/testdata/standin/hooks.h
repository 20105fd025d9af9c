// What a translated kernel calls in libcuda.so.1, beside the sanitizers' functions.
#pragma once

namespace standin {

struct Index {
  unsigned x;
};
// Constant for as long as one thread runs.
[[gnu::const]] Index threadIndex(), blockIndex(), blockSize(), gridSize();

void barrier(int line);
float shuffleXor(int line, unsigned mask, float value, int laneMask);
void* sharedArray(const void* declaration, const char* name, unsigned long bytes, unsigned long alignment);
void requireAlignment(const void* address, unsigned long alignment);

}  // namespace standin
