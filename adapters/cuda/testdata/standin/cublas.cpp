// libcublas.so.12: C = alpha op(A) op(B) + beta C on column-major matrices.
#include <cublas_v2.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "standin.h"

using namespace standin;

struct cublasContext {
  bool tf32;
};

#define ENTER()                 \
  std::lock_guard held(device); \
  if (admit(__func__, Needs::context)) return CUBLAS_STATUS_EXECUTION_FAILED

namespace {

std::set<cublasHandle_t> handles;

// A batch of matrices as they lie in memory.
struct Matrices {
  const float* pointer;
  long rows, columns, leading, stride, count;

  bool live() const {
    long elements = (count - 1) * stride + (columns - 1) * leading + rows;
    return !rows || !columns || (stride >= 0 && uintptr_t(pointer) % 4 == 0 && resolve(CUdeviceptr(pointer), 4 * elements));
  }
  float* column(long item, long index) const {
    return reinterpret_cast<float*>(window(0) + offsetOf(CUdeviceptr(pointer))) + item * stride + index * leading;
  }
  std::vector<float*> allColumns() const {
    std::vector<float*> starts;
    for (long i = 0; rows && i < count * columns; i++) starts.push_back(column(i / columns, i % columns));
    return starts;
  }
};

// Whether an element of c is also another element of c, or one of a or b.
bool overlap(const Matrices& a, const Matrices& b, const Matrices& c) {
  std::vector<float*> written = c.allColumns();
  std::ranges::sort(written);
  if (std::ranges::adjacent_find(written, [&](float* x, float* y) { return x + c.rows > y; }) != written.end()) return true;
  for (const Matrices& input : {a, b})
    for (float* start : input.allColumns()) {
      auto next = std::ranges::upper_bound(written, start - c.rows);
      if (next != written.end() && *next < start + input.rows) return true;
    }
  return false;
}

// TF32 keeps ten bits of the fraction.
float roundToTF32(float x) { return std::isfinite(x) ? std::bit_cast<float>((std::bit_cast<uint32_t>(x) + 0x1000) & ~0x1fffu) : x; }

// Copies op(item) into a dense column-major matrix.
void pack(const Matrices& from, long item, bool transposed, bool tf32, std::vector<float>& to) {
  to.resize(from.rows * from.columns);
  for (long j = 0; j < from.columns; j++) {
    const float* column = from.column(item, j);
    for (long i = 0; i < from.rows; i++) to[transposed ? j + i * from.columns : i + j * from.rows] = tf32 ? roundToTF32(column[i]) : column[i];
  }
}

cublasStatus_t multiply(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, long m, long n, long k, const float* alpha,
                        const float* A, long lda, long strideA, const float* B, long ldb, long strideB, const float* beta, float* C,
                        long ldc, long strideC, long count) {
  if (!handles.contains(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
  bool turnA = opA != CUBLAS_OP_N, turnB = opB != CUBLAS_OP_N;
  Matrices a{A, turnA ? k : m, turnA ? m : k, lda, strideA, count};
  Matrices b{B, turnB ? n : k, turnB ? k : n, ldb, strideB, count};
  Matrices c{C, m, n, ldc, strideC, count};
  auto refuse = [&](const char* why) {
    say("cuBLAS product (%c%c, m %ld, n %ld, k %ld, lda %ld, ldb %ld, ldc %ld, batch %ld): %s", "NT"[turnA], "NT"[turnB], m, n, k, lda, ldb, ldc,
        count, why);
  };
  if (std::max<unsigned>(opA, opB) > CUBLAS_OP_C || std::min({m, n, k, count}) < 0 || !alpha || !beta || lda < std::max(1L, a.rows) ||
      ldb < std::max(1L, b.rows) || ldc < std::max(1L, m)) {
    refuse("an argument has an illegal value");
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  if (!m || !n || !count || hiddenFault) return CUBLAS_STATUS_SUCCESS;
  bool live = a.live() && b.live() && c.live();
  if (!live || overlap(a, b, c)) {
    refuse(live ? "the result overlaps itself or an input" : "a matrix is not within a live allocation");
    hiddenFault = CUDA_ERROR_ILLEGAL_ADDRESS;
    return CUBLAS_STATUS_SUCCESS;
  }

  std::vector<float> left, right, sums;
  for (long item = 0; item < count; item++) {
    pack(a, item, turnA, handle->tf32, left);
    pack(b, item, turnB, handle->tf32, right);
    for (long j = 0; j < n; j++) {
      sums.assign(m, 0);
      for (long p = 0; p < k; p++) {
        float factor = right[p + j * k];
        for (long i = 0; i < m; i++) sums[i] = std::fma(left[i + p * m], factor, sums[i]);
      }
      float* column = c.column(item, j);
      for (long i = 0; i < m; i++) column[i] = *alpha * sums[i] + (*beta == 0 ? 0 : *beta * column[i]);
    }
  }
  return CUBLAS_STATUS_SUCCESS;
}

}  // namespace

const char* cublasGetStatusString(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_SUCCESS: return "success";
    case CUBLAS_STATUS_NOT_INITIALIZED: return "the library was not initialized";
    case CUBLAS_STATUS_INVALID_VALUE: return "an unsupported value or parameter was passed to the function";
    default: return "the function failed to launch on the GPU";
  }
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  ENTER();
  handles.insert(*handle = new cublasContext{});
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  ENTER();
  if (!handles.erase(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  ENTER();
  if (!handles.contains(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (mode != CUBLAS_DEFAULT_MATH && mode != CUBLAS_TF32_TENSOR_OP_MATH) return CUBLAS_STATUS_INVALID_VALUE;
  handle->tf32 = mode == CUBLAS_TF32_TENSOR_OP_MATH;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, const float* alpha,
                           const float* A, int lda, const float* B, int ldb, const float* beta, float* C, int ldc) {
  ENTER();
  return multiply(handle, opA, opB, m, n, k, alpha, A, lda, 0, B, ldb, 0, beta, C, ldc, 0, 1);
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
                                         const float* alpha, const float* A, int lda, long long strideA, const float* B, int ldb,
                                         long long strideB, const float* beta, float* C, int ldc, long long strideC, int count) {
  ENTER();
  return multiply(handle, opA, opB, m, n, k, alpha, A, lda, strideA, B, ldb, strideB, beta, C, ldc, strideC, count);
}
