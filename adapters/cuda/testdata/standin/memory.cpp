// Device memory: allocation, copies, and the windows through which kernels see it.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>

#include "standin.h"

using namespace standin;

namespace {

// Not an address that the host can have, so using a device pointer there crashes.
constexpr CUdeviceptr firstAddress = CUdeviceptr{0xde} << 48;
constexpr size_t alignment = 256;

std::map<size_t, size_t> allocations;  // offset to size
size_t usedBytes;

size_t capacity() { return std::stoull(setting("PERCEPT_STANDIN_MEMORY", "4294967296")); }
size_t freeBytes() { return capacity() - std::min(usedBytes, capacity()); }

CUresult outside(const char* function, size_t bytes) {
  say("%s of %zu bytes is not within a live allocation", function, bytes);
  return CUDA_ERROR_INVALID_VALUE;
}

char* mapWindows() {
  int file = memfd_create("CUDA stand-in", MFD_CLOEXEC);
  auto first = static_cast<char*>(mmap(nullptr, windowCount << windowBits, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  bool mapped = first != MAP_FAILED && ftruncate(file, fileBytes) == 0;
  for (size_t i = 0; mapped && i < windowCount; i++)
    mapped = mmap(first + (i << windowBits) + windowMargin, fileBytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED;
  if (!mapped) {
    perror("CUDA stand-in: mapping device memory");
    abort();
  }
  return first + windowMargin;
}

}  // namespace

char* standin::window(size_t index) {
  static char* first = mapWindows();
  return first + (index << windowBits);
}

size_t standin::offsetOf(CUdeviceptr pointer) { return pointer - firstAddress; }

char* standin::resolve(CUdeviceptr pointer, size_t bytes) {
  size_t offset = offsetOf(pointer);
  auto next = allocations.upper_bound(offset);
  if (next == allocations.begin()) return nullptr;
  auto [start, size] = *--next;
  return bytes <= size && offset - start <= size - bytes ? window(0) + offset : nullptr;
}

void standin::freeAll() {
  allocations.clear();
  usedBytes = 0;
}

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  STANDIN_ENTER(context);
  *free = freeBytes();
  *total = capacity();
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* pointer, size_t bytes) {
  STANDIN_ENTER(context);
  if (!bytes) return CUDA_ERROR_INVALID_VALUE;
  if (bytes > freeBytes()) return CUDA_ERROR_OUT_OF_MEMORY;
  size_t offset = 0;
  for (auto [start, size] : allocations) {
    if (offset + bytes < start) break;
    offset = ((start + size) / alignment + 1) * alignment;  // leaves a gap
  }
  if (offset + bytes > fileBytes) return CUDA_ERROR_OUT_OF_MEMORY;
  allocations[offset] = bytes;
  usedBytes += bytes;
  memset(window(0) + offset, 0xff, bytes);  // NaN
  *pointer = firstAddress + offset;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr pointer) {
  STANDIN_ENTER(idle);
  if (!pointer) return CUDA_SUCCESS;
  auto freed = allocations.extract(offsetOf(pointer));
  if (!freed) {
    say("cuMemFree was not given the start of a live allocation");
    return CUDA_ERROR_INVALID_VALUE;
  }
  usedBytes -= freed.mapped();
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  STANDIN_ENTER(context);
  if (!bytes) return CUDA_SUCCESS;
  char* target = resolve(to, bytes);
  if (!target) return outside(__func__, bytes);
  memcpy(target, from, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  STANDIN_ENTER(idle);
  if (!bytes) return CUDA_SUCCESS;
  char* source = resolve(from, bytes);
  if (!source) return outside(__func__, bytes);
  memcpy(to, source, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  STANDIN_ENTER(context);
  if (!bytes) return CUDA_SUCCESS;
  char *target = resolve(to, bytes), *source = resolve(from, bytes);
  if (!target || !source) return outside(__func__, bytes);
  if (to < from + bytes && from < to + bytes) {
    say("cuMemcpyDtoD was given ranges that overlap");
    return CUDA_ERROR_INVALID_VALUE;
  }
  memcpy(target, source, bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
  STANDIN_ENTER(context);
  if (!count) return CUDA_SUCCESS;
  if (to % 4 || count > fileBytes) return CUDA_ERROR_INVALID_VALUE;
  char* target = resolve(to, 4 * count);
  if (!target) return outside(__func__, 4 * count);
  std::fill_n(reinterpret_cast<unsigned*>(target), count, value);
  return CUDA_SUCCESS;
}
