// Events. As on a GPU, an event has no time until something has waited for it.
#include <set>

#include "standin.h"

using namespace standin;
using Clock = std::chrono::steady_clock;

struct CUevent_st {
  bool timed;
  Clock::time_point recorded{};
};

namespace {
std::set<CUevent> events;
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  STANDIN_ENTER(context);
  if (flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)) return CUDA_ERROR_INVALID_VALUE;
  events.insert(*event = new CUevent_st{!(flags & CU_EVENT_DISABLE_TIMING)});
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  STANDIN_ENTER(context);
  if (stream || !events.contains(event)) return CUDA_ERROR_INVALID_HANDLE;
  event->recorded = Clock::now();
  return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
  STANDIN_ENTER(idle);
  return events.contains(event) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  STANDIN_ENTER(context);
  for (CUevent event : {start, end}) {
    if (!events.contains(event) || !event->timed || event->recorded == Clock::time_point{}) return CUDA_ERROR_INVALID_HANDLE;
    if (event->recorded > lastIdle) return CUDA_ERROR_NOT_READY;
  }
  *milliseconds = std::chrono::duration<float, std::milli>(end->recorded - start->recorded).count();
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
  STANDIN_ENTER(context);
  if (!events.erase(event)) return CUDA_ERROR_INVALID_HANDLE;
  delete event;
  return CUDA_SUCCESS;
}
