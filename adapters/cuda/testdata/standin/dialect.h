// The part of CUDA C++ that the kernels use, as plain C++. It includes no system header,
// to keep compiles quick. Line numbers stay those of the kernels' source.
#include "hooks.h"

#define __global__ __attribute__((visibility("hidden")))
#define __device__
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...)
#define __restrict__

#define threadIdx standin::threadIndex()
#define blockIdx standin::blockIndex()
#define blockDim standin::blockSize()
#define gridDim standin::gridSize()
#define __syncthreads() standin::barrier(__LINE__)
#define __shfl_xor_sync(...) standin::shuffleXor(__LINE__, __VA_ARGS__)

// What translate.cpp makes of a __shared__ declaration.
#define STANDIN_SHARED(name, alignment, ...) \
  static char name##_declaration;            \
  using name##_type = __VA_ARGS__;           \
  name##_type& name = *static_cast<name##_type*>( \
      standin::sharedArray(&name##_declaration, #name, sizeof(name##_type), alignment ? alignment : alignof(name##_type)))

struct alignas(16) float4 {
  float x, y, z, w;
};
__forceinline__ float4 make_float4(float x, float y, float z, float w) { return {x, y, z, w}; }

// Alignment is checked at the cast, since g++ may split the access itself into four.
template <class Pointer>
__forceinline__ Pointer alignedCast(const void* address) {
  standin::requireAlignment(address, alignof(decltype(*Pointer{})));
  return static_cast<Pointer>(const_cast<void*>(address));
}
#define reinterpret_cast alignedCast

__forceinline__ float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
__forceinline__ float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
template <class A, class B>
__forceinline__ auto min(A a, B b) { return a < b ? a : b; }
template <class A, class B>
__forceinline__ auto max(A a, B b) { return a > b ? a : b; }

extern "C" float fmaf(float, float, float), fabsf(float), sqrtf(float), expf(float), logf(float), erfcf(float), floorf(float),
    fminf(float, float), fmaxf(float, float);
