// Modules, their functions, and the limits of a launch.
#include <dlfcn.h>

#include <cstdio>
#include <cstring>
#include <set>

#include "standin.h"

using namespace standin;

struct CUmod_st {
  void* library;
  std::vector<Kernel> kernels;
};

namespace {

std::set<CUmodule> modules;
std::set<const Kernel*> functions;

// A cubin runs on its own major version only; PTX on any later device too.
bool suitsDevice(const char* image, bool cubin) {
  int target;
  if (sscanf(image, cubin ? "sm_%d" : "compute_%d", &target) != 1 && sscanf(image, "sm_%d", &target) != 1) return false;
  return target <= capability() && (!cubin || target / 10 == capability() / 10);
}

}  // namespace

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  STANDIN_ENTER(context);
  auto text = static_cast<const char*>(image);
  bool cubin = strcmp(text, cubinMagic.c_str()) == 0;
  if (cubin) text += cubinMagic.size();
  const char* newline = strchr(text, '\n');
  if (!newline) return CUDA_ERROR_INVALID_IMAGE;
  if (!suitsDevice(text, cubin)) return CUDA_ERROR_NO_BINARY_FOR_GPU;

  Translation translation = translate(newline + 1);
  void* library = translation.library.empty() ? nullptr : dlopen(translation.library.c_str(), RTLD_NOW);
  if (!library) {
    say("cannot load a module: %s", translation.library.empty() ? translation.log.c_str() : dlerror());
    return CUDA_ERROR_INVALID_IMAGE;
  }
  modules.insert(*module = new CUmod_st{library, std::move(translation.kernels)});
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  STANDIN_ENTER(context);
  if (!modules.contains(module)) return CUDA_ERROR_INVALID_HANDLE;
  for (Kernel& kernel : module->kernels) {
    if (kernel.name != name) continue;
    kernel.entry = reinterpret_cast<void (*)(char**)>(dlsym(module->library, ("enter_" + kernel.name).c_str()));
    functions.insert(&kernel);
    *function = reinterpret_cast<CUfunction>(&kernel);
    return CUDA_SUCCESS;
  }
  return CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleUnload(CUmodule module) {
  STANDIN_ENTER(context);
  if (!modules.erase(module)) return CUDA_ERROR_INVALID_HANDLE;
  for (const Kernel& kernel : module->kernels) functions.erase(&kernel);
  dlclose(module->library);
  delete module;
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned sharedBytes, CUstream stream, void** pointers, void** extra) {
  STANDIN_ENTER(context);
  auto kernel = reinterpret_cast<const Kernel*>(function);
  if (stream || !functions.contains(kernel)) return CUDA_ERROR_INVALID_HANDLE;
  if (gridY != 1 || gridZ != 1 || blockY != 1 || blockZ != 1 || sharedBytes || extra) {
    say("%s: only one-dimensional launches without dynamic shared memory are modelled", kernel->name.c_str());
    return CUDA_ERROR_NOT_SUPPORTED;
  }
  if (!gridX || gridX > INT32_MAX || !blockX || blockX > maxBlockThreads || blockX > kernel->maxThreads ||
      kernel->parameters.size() > windowCount) {
    say("%s: a launch of %u blocks of %u threads with %zu parameters is outside the limits", kernel->name.c_str(), gridX, blockX,
        kernel->parameters.size());
    return CUDA_ERROR_INVALID_VALUE;
  }
  char* arguments[windowCount];
  if (!hiddenFault) hiddenFault = beginLaunch(*kernel, pointers, arguments);
  if (!hiddenFault) hiddenFault = runGrid(*kernel, gridX, blockX, arguments);
  return CUDA_SUCCESS;
}
