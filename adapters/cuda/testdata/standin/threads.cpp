// Runs a grid: one block at a time, its threads as fibers that meet at barriers and shuffles.
#include <algorithm>
#include <cstdarg>
#include <cstdio>

#include "hooks.h"
#include "standin.h"

// Saves this stack in *from and carries on with another. swapcontext would make a system
// call each time.
extern "C" void switchStack(void** from, void* to);
asm(R"(.pushsection .text
switchStack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi); mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
.popsection)");

namespace standin {

Position now;

namespace {

constexpr unsigned warpSize = 32;

enum class State { done, atBarrier, atShuffle };
struct Thread {
  State state;
  int line;  // where it waits
  void* stack;
  float offered, received;
  unsigned partner;
} threads[maxBlockThreads];

// Not a power of two, so that the stacks' tops do not share cache sets.
alignas(16) void* stacks[maxBlockThreads][8192 + 40];
void* scheduler;
unsigned started;
char** arguments;
CUresult status;

void wait(State state, int line) {
  Thread& self = threads[now.thread];
  self.state = state;
  self.line = line;
  switchStack(&self.stack, scheduler);
}

// A fiber takes one new thread after another, so a kernel that never waits needs only one.
void fiber() {
  do {
    now.thread = started++;
    now.kernel->entry(arguments);
    threads[now.thread].state = State::done;
  } while (started < now.threads);
  wait(State::done, 0);
}

void startFiber() {
  void** top = std::end(stacks[started]);
  top[-2] = reinterpret_cast<void*>(fiber);  // above the six saved registers
  switchStack(&scheduler, top - 8);
}

void resume(unsigned first, unsigned end) {
  for (unsigned t = first; t < end && !status; t++) switchStack(&scheduler, threads[now.thread = t].stack);
}

void report(CUresult cause, const char* what) {
  say("kernel %s, block %u, thread %u: %s (%s)", now.kernel->name.c_str(), now.block, now.thread, what, now.kernel->file.c_str());
  status = cause;
}

// Whether any of these threads waits in the given way, and if so all, at the same line.
bool meet(unsigned first, unsigned end, State state) {
  Thread* waiting = std::find_if(threads + first, threads + end, [&](Thread& t) { return t.state == state; });
  if (status || waiting == threads + end) return false;
  for (now.thread = first; now.thread < end; now.thread++) {
    if (threads[now.thread].state == state && threads[now.thread].line == waiting->line) continue;
    std::string what = state == State::atBarrier ? "barrier" : "shuffle";
    report(CUDA_ERROR_LAUNCH_FAILED, ("does not reach the " + what + " at line " + std::to_string(waiting->line)).c_str());
    return false;
  }
  return true;
}

void runBlock() {
  beginBlock();
  for (started = 0; started < now.threads && !status;) startFiber();
  while (!status) {
    for (unsigned first = 0; first + warpSize <= now.threads; first += warpSize)
      while (meet(first, first + warpSize, State::atShuffle)) {
        for (unsigned t = first; t < first + warpSize; t++) threads[t].received = threads[threads[t].partner].offered;
        resume(first, first + warpSize);
      }
    if (!meet(0, now.threads, State::atBarrier)) return;
    passBarrier();
    resume(0, now.threads);
  }
}

}  // namespace

CUresult runGrid(const Kernel& kernel, unsigned blocks, unsigned blockThreads, char** pointers) {
  arguments = pointers;
  status = CUDA_SUCCESS;
  for (now = {&kernel, 0, 0, blocks, blockThreads}; now.block < blocks && !status; now.block++) runBlock();
  return status;
}

void fault(CUresult cause, const char* format, ...) {
  char what[512];
  va_list values;
  va_start(values, format);
  vsnprintf(what, sizeof what, format, values);
  va_end(values);
  report(cause, what);
  wait(State::done, 0);
  __builtin_unreachable();
}

bool onThreadStack(const void* address) { return uintptr_t(address) - uintptr_t(stacks) < sizeof stacks; }

Index threadIndex() { return {now.thread}; }
Index blockIndex() { return {now.block}; }
Index blockSize() { return {now.threads}; }
Index gridSize() { return {now.blocks}; }

void barrier(int line) { wait(State::atBarrier, line); }

float shuffleXor(int line, unsigned mask, float value, int laneMask) {
  if (mask != ~0u || unsigned(laneMask) >= warpSize || (now.thread | (warpSize - 1)) >= now.threads)
    fault(CUDA_ERROR_LAUNCH_FAILED, "the shuffle at line %d is not within one whole warp", line);
  Thread& self = threads[now.thread];
  self.offered = value;
  self.partner = now.thread ^ laneMask;
  wait(State::atShuffle, line);
  return self.received;
}

}  // namespace standin
