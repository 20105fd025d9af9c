// What the stand-in's files share. All of it lives in libcuda.so.1.
#pragma once

#include <cuda.h>

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

namespace standin {

// settings.cpp

std::string setting(const char* name, const std::string& otherwise = "");
// Whether this is the call of function that PERCEPT_STANDIN_FAIL names.
bool askedToFail(std::string function);
[[gnu::format(printf, 1, 2)]] void say(const char* format, ...);
inline int capability() { return std::stoi(setting("PERCEPT_STANDIN_CAPABILITY", "90")); }

// context.cpp

extern std::mutex device;  // held during every call that touches the device's state

// What a call needs: cuInit, a current context, or also the end of the work queued so far.
enum class Needs { driver, context, idle };
CUresult admit(const char* function, Needs needs);

// Work is done at once, but its fault stays hidden until a call waits for the device,
// the latest that a GPU may show it. From then on every call returns it.
extern CUresult hiddenFault;
extern std::chrono::steady_clock::time_point lastIdle;

#define STANDIN_ENTER(needs)                  \
  std::lock_guard held(standin::device);      \
  if (CUresult status = standin::admit(__func__, standin::Needs::needs)) return status

// memory.cpp

// Device memory is one file, which a kernel sees through a separate window for each
// parameter. So an address tells which parameter it came from, even where tensors adjoin.
constexpr int windowBits = 35;
constexpr size_t windowCount = 512;  // a kernel's parameters may take 4 KiB
constexpr size_t fileBytes = size_t{1} << 34;
constexpr size_t windowMargin = fileBytes / 2;  // on each side: as far as an int can index
char* window(size_t index);
size_t offsetOf(CUdeviceptr pointer);
// The host's view of a range inside one live allocation; null for any other range.
char* resolve(CUdeviceptr pointer, size_t bytes);
void freeAll();

// translate.cpp

struct Parameter {
  std::string name;
  size_t elementBytes, elements;
  bool writable, restricted;
};
struct Kernel {
  std::string name, file;
  unsigned maxThreads;
  std::vector<Parameter> parameters;
  void (*entry)(char**);
};
struct Translation {
  std::vector<Kernel> kernels;
  std::string library;  // empty if the source does not compile
  std::string log;
};
Translation translate(const std::string& source);
inline std::string digest(const std::string& text) { return std::to_string(std::hash<std::string>{}(text)); }

// An image is its target ("sm_90"), a newline and the source. A cubin has this in front,
// since a real one is not a C string either.
inline const std::string cubinMagic("\177ELF\0", 5);

// threads.cpp

constexpr unsigned maxBlockThreads = 1024;
struct Position {
  const Kernel* kernel;
  unsigned block, thread, blocks, threads;
};
extern Position now;
CUresult runGrid(const Kernel& kernel, unsigned blocks, unsigned threads, char** arguments);
// Ends the launch, from one of its threads.
[[noreturn, gnu::format(printf, 2, 3)]] void fault(CUresult status, const char* format, ...);
bool onThreadStack(const void* address);

// accesses.cpp

CUresult beginLaunch(const Kernel& kernel, void** pointers, char** arguments);
void beginBlock();
void passBarrier();

}  // namespace standin
