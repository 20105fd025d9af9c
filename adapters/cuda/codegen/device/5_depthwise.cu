// filter makes [N, OH, OW, C] from [N, H, W, C] and taps [KH, KW, C]. Tap t of output o reads
// (o Stride + t Dilation - Pad) / Zoom where that is whole, so with the taps flipped it is the
// transposed convolution too. A thread makes Run outputs a dilation apart, which share their inputs.
template <class G> DEVICE void filter(const float* source, const float* taps, float* out) {
  if (threadNumber() >= G::Threads) return;
  const int c = threadNumber() % (G::C / G::V) * G::V, at = threadNumber() / (G::C / G::V);
  const int run = at % G::Runs, oy = at / G::Runs % G::OH, n = at / (G::Runs * G::OH);
  const int first = run / G::DilationX * G::DilationX * G::Run + run % G::DilationX;
  Vec<G::V> sums[G::Run] = {};
  for (int ky = 0; ky < G::KH; ky++) {
    const int y = oy * G::StrideY + ky * G::DilationY - G::PadY;
    if (y % G::ZoomY != 0 || !within(y / G::ZoomY, G::H)) continue;
    const float* row = source + (n * G::H + y / G::ZoomY) * G::W * G::C + c;
    Vec<G::V> weights[G::KW];
#pragma unroll
    for (int kx = 0; kx < G::KW; kx++) {
      const int tap = ky * G::KW + kx;
      weights[kx] = load<G::V>(taps + (G::Flipped ? G::KH * G::KW - 1 - tap : tap) * G::C + c);
    }
#pragma unroll
    for (int j = 0; j < G::Run + G::KW - 1; j++) {
      const int x = first * G::StrideX + j * G::DilationX - G::PadX;
      if (x % G::ZoomX != 0 || !within(x / G::ZoomX, G::W)) continue;
      const Vec<G::V> pixel = load<G::V>(row + x / G::ZoomX * G::C);
#pragma unroll
      for (int i = 0; i < G::Run; i++) {
        if (within(j - i, G::KW)) addProduct(sums[i], pixel, weights[(j - i + G::Run * G::KW) % G::KW]);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < G::Run; i++) {
    const int ox = first + i * G::DilationX;
    if (ox < G::OW) store<G::V>(out + ((n * G::OH + oy) * G::OW + ox) * G::C + c, sums[i]);
  }
}

// correlate makes the taps' gradient in parts, [slices, KH, KW, C]. A thread sums one row of taps
// over one slice of the Rows that the whole batch has.
template <class G> DEVICE void correlate(const float* image, const float* result, float* parts) {
  if (threadNumber() >= G::Threads) return;
  const int c = threadNumber() % (G::C / G::V) * G::V, at = threadNumber() / (G::C / G::V), ky = at % G::KH, slice = at / G::KH;
  Vec<G::V> sums[G::KW] = {};
  for (int row = slice * G::Slice; row < (slice + 1) * G::Slice && row < G::Rows; row++) {
    const int y = row % G::OH * G::StrideY + ky * G::DilationY - G::PadY;
    if (!within(y, G::H)) continue;
    const float* pixels = image + (row / G::OH * G::H + y) * G::W * G::C + c;
    for (int ox = 0; ox < G::OW; ox++) {
      const Vec<G::V> grad = load<G::V>(result + (row * G::OW + ox) * G::C + c);
#pragma unroll
      for (int kx = 0; kx < G::KW; kx++) {
        const int x = ox * G::StrideX + kx * G::DilationX - G::PadX;
        if (within(x, G::W)) addProduct(sums[kx], grad, load<G::V>(pixels + x * G::C));
      }
    }
  }
#pragma unroll
  for (int kx = 0; kx < G::KW; kx++) store<G::V>(parts + (at * G::KW + kx) * G::C + c, sums[kx]);
}
