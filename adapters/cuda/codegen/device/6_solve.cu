// This is graph.Solve. A block takes one problem at a time, and factors A = U^T U in its part of work,
// a band of rows at a time. The right-hand sides are further columns, which does the forward solve.

constexpr int BAND = 16;

template <class G> DEVICE int picked(const float* picks, int i) {
  const float pick = picks[i];
  return pick >= 0.0f && pick < G::Side ? int(pick) : 0;
}

// updateBand gathers a band and takes off the rows above it. A thread sums a column in registers.
template <class G> DEVICE void updateBand(const float* matrix, const float* picks, const float* diagonal, const float* rights, float* u, int top) {
  constexpr int K = G::K, W = G::K + G::Rights;
  for (int j = top + threadIdx.x; j < W; j += THREADS) {
    Vec<BAND> sum = splat<BAND>(0.0f);
    for (int l = 0; l < top; l++) {
      const float own = u[l * W + j];
#pragma unroll
      for (int r = 0; r < BAND; r++) sum.v[r] = fmaf(u[l * W + min(top + r, K - 1)], own, sum.v[r]);
    }
#pragma unroll
    for (int r = 0; r < BAND; r++) {
      const int i = top + r;
      if (i < K && i <= j) {
        const float given = j < K ? matrix[picked<G>(picks, i) * G::Side + picked<G>(picks, j)] : rights[(j - K) * K + i];
        u[i * W + j] = (i == j ? given + diagonal[i] : given) - sum.v[r];
      }
    }
  }
}

// finishElement makes one element of U, once those above it and its row's first are done.
template <int W> DEVICE void finishElement(float* u, int top, int i, int j) {
  float rest = u[i * W + j];
  for (int l = top; l < i; l++) rest = fmaf(-u[l * W + i], u[l * W + j], rest);
  u[i * W + j] = i == j ? sqrtf(rest) : rest / u[i * W + i];
}

template <class G> DEVICE void solve(const float* matrices, const float* picks, const float* diagonal, const float* rights, float* out, float* work) {
  constexpr int K = G::K, R = G::Rights, W = K + R;
  float* u = work + blockIdx.x * K * W;
  for (int p = blockIdx.x; p < G::Problems; p += gridDim.x) {
    for (int top = 0; top < K; top += BAND) {
      const int end = min(top + BAND, K);
      updateBand<G>(matrices + p % G::Matrices * G::Side * G::Side, picks + p * K, diagonal + p * K, rights + p * R * K, u, top);
      __syncthreads();
      if (threadIdx.x == 0) {
        for (int i = top; i < end; i++) {
          for (int j = i; j < end; j++) finishElement<W>(u, top, i, j);
        }
      }
      __syncthreads();
      for (int j = end + threadIdx.x; j < W; j += THREADS) {
        for (int i = top; i < end; i++) finishElement<W>(u, top, i, j);
      }
      __syncthreads();
    }
    for (int i = K - 1; i >= 0; i--) {
      for (int at = threadIdx.x; at < (i + 1) * R; at += THREADS) {
        const int above = at / R, r = at % R;
        const float x = u[i * W + K + r] / u[i * W + i];
        if (above == i) {
          out[(p * R + r) * K + i] = x;
        } else {
          u[above * W + K + r] = fmaf(-u[above * W + i], x, u[above * W + K + r]);
        }
      }
      __syncthreads();
    }
  }
}
