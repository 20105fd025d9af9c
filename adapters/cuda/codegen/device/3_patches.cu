// The image is [N, H, W, C], and its patches [N, OH, OW, KH, KW, C]. A thread writes one Vec.

template <class G> DEVICE void unfoldPatches(const float* image, float* patches) {
  if (threadNumber() >= G::Threads) return;
  const int at = threadNumber() * G::V, c = at % G::C, tap = at / G::C % (G::KH * G::KW), place = at / (G::C * G::KH * G::KW);
  const int y = place / G::OW % G::OH * G::StrideY + tap / G::KW * G::DilationY - G::PadY;
  const int x = place % G::OW * G::StrideX + tap % G::KW * G::DilationX - G::PadX;
  const int n = place / (G::OH * G::OW);
  const bool inside = within(y, G::H) && within(x, G::W);
  store<G::V>(patches + at, inside ? load<G::V>(image + ((n * G::H + y) * G::W + x) * G::C + c) : splat<G::V>(0.0f));
}

// Each pixel gathers from the patches that cover it, so no two threads add to one place.
template <class G> DEVICE void foldPatches(const float* patches, float* image) {
  if (threadNumber() >= G::Threads) return;
  const int at = threadNumber() * G::V, c = at % G::C, x = at / G::C % G::W, y = at / (G::C * G::W) % G::H, n = at / (G::C * G::W * G::H);
  Vec<G::V> sum = splat<G::V>(0.0f);
  for (int ky = 0; ky < G::KH; ky++) {
    const int top = y + G::PadY - ky * G::DilationY;
    if (top % G::StrideY != 0 || !within(top / G::StrideY, G::OH)) continue;
    for (int kx = 0; kx < G::KW; kx++) {
      const int left = x + G::PadX - kx * G::DilationX;
      if (left % G::StrideX != 0 || !within(left / G::StrideX, G::OW)) continue;
      const int place = (n * G::OH + top / G::StrideY) * G::OW + left / G::StrideX;
      addProduct(sum, load<G::V>(patches + ((place * G::KH + ky) * G::KW + kx) * G::C + c), splat<G::V>(1.0f));
    }
  }
  store<G::V>(image + at, sum);
}
