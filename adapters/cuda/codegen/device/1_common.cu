// Shapes reach these templates as the constants of a struct G, so every division by one is cheap.
// Nothing is contracted into a multiply-add unless it says fmaf, and nothing is atomic: a value
// has the same bits wherever it is computed.

#define DEVICE __device__ __forceinline__

constexpr int THREADS = 256;

DEVICE int threadNumber() { return blockIdx.x * THREADS + threadIdx.x; }

// Vec is V neighbouring elements, which move in one instruction if V is 4.
template <int V> struct Vec { float v[V]; };

template <int V> DEVICE Vec<V> splat(float x) {
  Vec<V> all;
#pragma unroll
  for (int k = 0; k < V; k++) all.v[k] = x;
  return all;
}

template <int V> DEVICE Vec<V> load(const float* from) {
  if constexpr (V == 4) {
    const float4 x = *reinterpret_cast<const float4*>(from);
    return {{x.x, x.y, x.z, x.w}};
  } else {
    return {{*from}};
  }
}

template <int V> DEVICE void store(float* to, const Vec<V>& x) {
  if constexpr (V == 4) {
    *reinterpret_cast<float4*>(to) = float4{x.v[0], x.v[1], x.v[2], x.v[3]};
  } else {
    *to = x.v[0];
  }
}

template <int V> DEVICE void addProduct(Vec<V>& sum, const Vec<V>& a, const Vec<V>& b) {
#pragma unroll
  for (int k = 0; k < V; k++) sum.v[k] = fmaf(a.v[k], b.v[k], sum.v[k]);
}

// within reports whether 0 <= i < length.
DEVICE bool within(int i, int length) { return i >= 0 && i < length; }

// The functions of graph.Map. The extremes keep a NaN from either side.
DEVICE float map_identity(float a) { return a; }
DEVICE float map_detach(float a) { return a; }
DEVICE float map_add(float a, float b) { return a + b; }
DEVICE float map_sub(float a, float b) { return a - b; }
DEVICE float map_mul(float a, float b) { return a * b; }
DEVICE float map_div(float a, float b) { return a / b; }
DEVICE float map_muladd(float a, float b, float c) { return fmaf(a, b, c); }
DEVICE float map_maximum(float a, float b) { return a > b || a != a ? a : b; }
DEVICE float map_minimum(float a, float b) { return a < b || a != a ? a : b; }
DEVICE float map_greater(float a, float b) { return a > b ? 1.0f : 0.0f; }
DEVICE float map_equal(float a, float b) { return a == b ? 1.0f : 0.0f; }
DEVICE float map_mask(float a, float b) { return b > 0.0f ? a : 0.0f; }
DEVICE float map_abs(float a) { return fabsf(a); }
DEVICE float map_floor(float a) { return floorf(a); }
DEVICE float map_sqrt(float a) { return sqrtf(a); }
DEVICE float map_exp(float a) { return expf(a); }
DEVICE float map_log(float a) { return logf(a); }
DEVICE float map_sigmoid(float a) { return 1.0f / (1.0f + expf(-a)); }
DEVICE float gaussianMass(float a) { return 0.5f * erfcf(-0.70710678f * a); }
DEVICE float map_gelu(float a) { return a * gaussianMass(a); }
DEVICE float map_gelu_grad(float a, float b) { return b * fmaf(0.39894228f * a, expf(-0.5f * a * a), gaussianMass(a)); }

struct Sum {
  static DEVICE float neutral() { return 0.0f; }
  static DEVICE float join(float a, float b) { return a + b; }
};

struct Max {
  static DEVICE float neutral() { return __uint_as_float(0xff800000u); }
  static DEVICE float join(float a, float b) { return map_maximum(a, b); }
};

// acrossLanes reduces over each group of LANES neighbouring threads. A whole warp must call it.
template <class Fold, int LANES> DEVICE float acrossLanes(float x) {
#pragma unroll
  for (int distance = LANES / 2; distance > 0; distance /= 2) {
    x = Fold::join(x, __shfl_xor_sync(0xffffffffu, x, distance));
  }
  return x;
}

// downBlock reduces over the rows of a block that is WIDTH threads wide, into its first row.
// The whole block must call it.
template <class Fold, int WIDTH, int HEIGHT, int V> DEVICE void downBlock(Vec<V>& x, float* shared) {
#pragma unroll
  for (int k = 0; k < V; k++) shared[k * WIDTH * HEIGHT + threadIdx.x] = x.v[k];
  __syncthreads();
  if (threadIdx.x < WIDTH) {
    for (int row = 1; row < HEIGHT; row++) {
#pragma unroll
      for (int k = 0; k < V; k++) x.v[k] = Fold::join(x.v[k], shared[(k * HEIGHT + row) * WIDTH + threadIdx.x]);
    }
  }
}
