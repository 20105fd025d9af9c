// Checks each memory access of a running kernel: bounds, constness, alignment and races.
#include <sys/mman.h>

#include "hooks.h"
#include "standin.h"

namespace standin {
namespace {

// A stamp says who made an access and when: a period, which each new block and each
// barrier advances, plus the thread. Stamps only grow, so history is never cleared.
using Stamp = uint64_t;
constexpr Stamp severalThreads = maxBlockThreads, periodLength = 2 * maxBlockThreads;
Stamp period, blockStart, launchStart;

struct History {  // of one float
  Stamp written, read;
};

// What a parameter or a shared array may touch.
struct Region {
  const char* name;
  const char* start;
  size_t bytes, elementBytes;
  bool writable, shared;
  History* history;  // null if nothing in this launch can write here
};

Region parameters[windowCount];
size_t parameterCount;
uintptr_t windowsStart;

// Shared arrays lie in slots wide enough that an overrun stays nearest to its own array.
constexpr size_t sharedLimit = 48 << 10, slotBytes = 1 << 20, slotCount = 32;
alignas(256) char sharedMemory[slotCount][slotBytes];
History sharedHistory[slotCount][sharedLimit / 4];
Region sharedArrays[slotCount];
const void* declarations[slotCount];
size_t sharedCount, sharedBytes;

long indexIn(const Region& region, const char* address) { return (address - region.start) / long(region.elementBytes); }

[[gnu::always_inline]] inline void checkRace(const Region& region, const char* address, bool write) {
  const Stamp self = period + now.thread, since = region.shared ? blockStart : launchStart;
  auto unordered = [&](Stamp other) { return other != self && other >= since && (other < blockStart || other >= period); };
  History& history = region.history[(address - region.start) / 4];
  if (unordered(history.written) || (write && unordered(history.read))) {
    bool otherWrote = unordered(history.written);
    fault(CUDA_ERROR_LAUNCH_FAILED, "race: %s %s%s[%ld], which another %s %s with no barrier between", write ? "writes" : "reads",
          region.shared ? "shared " : "", region.name, indexIn(region, address),
          (otherWrote ? history.written : history.read) < blockStart ? "block" : "thread", otherWrote ? "wrote" : "read");
  }
  if (write) {
    history.written = self;
  } else if (region.shared && history.written < blockStart) {
    fault(CUDA_ERROR_LAUNCH_FAILED, "reads shared %s[%ld] before any thread wrote it", region.name, indexIn(region, address));
  } else if (!unordered(history.read)) {
    history.read = self;
  } else if (history.read >= period) {
    history.read = period + severalThreads;
  }
}

const Region* regionOf(const char* address) {
  if (size_t i = (uintptr_t(address) - windowsStart) >> windowBits; i < parameterCount) return &parameters[i];
  if (size_t i = (uintptr_t(address) - uintptr_t(sharedMemory)) / slotBytes; i < sharedCount) return &sharedArrays[i];
  return nullptr;
}

[[gnu::always_inline]] inline void check(const char* address, size_t bytes, bool write) {
  const char* verb = write ? "writes" : "reads";
  const Region* region = regionOf(address);
  if (!region) {
    if (onThreadStack(address)) return;
    fault(CUDA_ERROR_ILLEGAL_ADDRESS, "out of bounds: %s %p, far from every array", verb, address);
  }
  if (address < region->start || address + bytes > region->start + region->bytes)
    fault(CUDA_ERROR_ILLEGAL_ADDRESS, "out of bounds: %s %zu bytes at %s[%ld], which has %zu elements", verb, bytes, region->name,
          indexIn(*region, address), region->bytes / region->elementBytes);
  if (write && !region->writable) fault(CUDA_ERROR_ILLEGAL_ADDRESS, "writes %s, which is const", region->name);
  if (region->history)
    for (size_t at = 0; at < bytes; at += 4) checkRace(*region, address + at, write);
}

}  // namespace

CUresult beginLaunch(const Kernel& kernel, void** pointers, char** arguments) {
  static auto history = static_cast<History*>(
      mmap(nullptr, fileBytes / 4 * sizeof(History), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  launchStart = period += periodLength;
  windowsStart = uintptr_t(window(0)) - windowMargin;
  parameterCount = kernel.parameters.size();
  sharedCount = sharedBytes = 0;

  auto pointer = [&](size_t i) { return *static_cast<CUdeviceptr*>(pointers[i]); };
  auto bytes = [&](size_t i) { return kernel.parameters[i].elements * kernel.parameters[i].elementBytes; };
  for (size_t i = 0; i < parameterCount; i++) {
    const Parameter& own = kernel.parameters[i];
    auto refuse = [&](CUresult status, const std::string& why) {
      say("kernel %s: %s %s (%s)", kernel.name.c_str(), own.name.c_str(), why.c_str(), kernel.file.c_str());
      return status;
    };
    if (bytes(i) && !resolve(pointer(i), bytes(i))) return refuse(CUDA_ERROR_ILLEGAL_ADDRESS, "is not within a live allocation");
    if (pointer(i) % own.elementBytes) return refuse(CUDA_ERROR_MISALIGNED_ADDRESS, "is misaligned");
    bool mayChange = own.writable;
    for (size_t j = 0; j < parameterCount; j++) {
      const Parameter& other = kernel.parameters[j];
      if (i == j || !(own.writable || other.writable) || pointer(i) >= pointer(j) + bytes(j) || pointer(j) >= pointer(i) + bytes(i)) continue;
      if (own.restricted) return refuse(CUDA_ERROR_LAUNCH_FAILED, "is __restrict__ but overlaps " + other.name);
      mayChange = true;
    }
    size_t offset = bytes(i) ? offsetOf(pointer(i)) : 0;
    arguments[i] = window(i) + offset;
    parameters[i] = {own.name.c_str(), arguments[i], bytes(i), own.elementBytes, own.writable, false,
                     mayChange && own.elementBytes == 4 ? history + offset / 4 : nullptr};
  }
  return CUDA_SUCCESS;
}

void beginBlock() { blockStart = period += periodLength; }
void passBarrier() { period += periodLength; }

void* sharedArray(const void* declaration, const char* name, size_t bytes, size_t alignment) {
  size_t slot = 0;
  while (slot < sharedCount && declarations[slot] != declaration) slot++;
  char* start = sharedMemory[slot] + slotBytes / 2 + alignment;  // aligned no better than promised
  if (slot == sharedCount) {
    if ((sharedBytes += bytes) > sharedLimit || slot == slotCount) fault(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "has too much shared memory");
    declarations[slot] = declaration;
    sharedArrays[sharedCount++] = {name, start, bytes, 4, true, true, sharedHistory[slot]};
  }
  return start;
}

void requireAlignment(const void* address, size_t alignment) {
  if (uintptr_t(address) % alignment == 0) return;
  const Region* region = regionOf(static_cast<const char*>(address));
  fault(CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned access of %zu bytes to %s", alignment, region ? region->name : "a local array");
}

// The calls that g++'s sanitizers put into a kernel.
extern "C" {

#define ACCESS(bytes)                                                  \
  void __tsan_read##bytes(char* address) { check(address, bytes, false); } \
  void __tsan_write##bytes(char* address) { check(address, bytes, true); }
ACCESS(1) ACCESS(2) ACCESS(4) ACCESS(8) ACCESS(16)
void __tsan_read_range(char* address, size_t bytes) { check(address, bytes, false); }
void __tsan_write_range(char* address, size_t bytes) { check(address, bytes, true); }
void __tsan_init() {}

struct SourceLocation {
  const char* file;
  unsigned line;
};
void __ubsan_handle_out_of_bounds(SourceLocation* at, long index) {
  fault(CUDA_ERROR_ILLEGAL_ADDRESS, "out of bounds: index %d of an array at line %u", int(index), at->line);
}
void __ubsan_handle_divrem_overflow(SourceLocation* at) { fault(CUDA_ERROR_LAUNCH_FAILED, "divides an integer by zero at line %u", at->line); }
}

}  // namespace standin
