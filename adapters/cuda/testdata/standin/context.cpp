// The driver's one device, its primary context, and the checks that begin every call.
#include <cstdio>

#include "standin.h"

using namespace standin;

struct CUctx_st {
  int users;
};

namespace {
bool initialised;
CUctx_st primary;
thread_local CUcontext current;
CUresult stickyFault;
}  // namespace

std::mutex standin::device;
CUresult standin::hiddenFault;
std::chrono::steady_clock::time_point standin::lastIdle;

CUresult standin::admit(const char* function, Needs needs) {
  if (askedToFail(function)) return CUDA_ERROR_UNKNOWN;
  if (!initialised) return CUDA_ERROR_NOT_INITIALIZED;
  if (needs == Needs::driver) return CUDA_SUCCESS;
  if (!current || !current->users) {
    say("%s was called on a thread with no live context", function);
    return current ? CUDA_ERROR_CONTEXT_IS_DESTROYED : CUDA_ERROR_INVALID_CONTEXT;
  }
  if (needs == Needs::idle) {
    stickyFault = hiddenFault;
    lastIdle = std::chrono::steady_clock::now();
  }
  return stickyFault;
}

CUresult cuInit(unsigned flags) {
  std::lock_guard held(device);
  if (askedToFail(__func__)) return CUDA_ERROR_UNKNOWN;
  if (flags) return CUDA_ERROR_INVALID_VALUE;
  std::string visible = setting("CUDA_VISIBLE_DEVICES", "0");
  if (!visible.starts_with('0')) return CUDA_ERROR_NO_DEVICE;
  initialised = true;
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  if (askedToFail(__func__)) return CUDA_ERROR_UNKNOWN;
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  STANDIN_ENTER(driver);
  *count = 1;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* found, int ordinal) {
  STANDIN_ENTER(driver);
  if (ordinal) return CUDA_ERROR_INVALID_DEVICE;
  *found = 0;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int size, CUdevice which) {
  STANDIN_ENTER(driver);
  if (which) return CUDA_ERROR_INVALID_DEVICE;
  snprintf(name, size, "test stand-in, not a GPU");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice which) {
  STANDIN_ENTER(driver);
  if (which) return CUDA_ERROR_INVALID_DEVICE;
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = capability() / 10; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = capability() % 10; break;
    default: say("device attribute %d is not modelled", attribute); return CUDA_ERROR_INVALID_VALUE;
  }
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice which) {
  STANDIN_ENTER(driver);
  if (which) return CUDA_ERROR_INVALID_DEVICE;
  primary.users++;
  *context = &primary;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice which) {
  STANDIN_ENTER(driver);
  if (which) return CUDA_ERROR_INVALID_DEVICE;
  if (!primary.users) return CUDA_ERROR_INVALID_CONTEXT;
  if (--primary.users == 0) freeAll();
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  STANDIN_ENTER(driver);
  if (context && context != &primary) return CUDA_ERROR_INVALID_CONTEXT;
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
  STANDIN_ENTER(idle);
  return CUDA_SUCCESS;
}
