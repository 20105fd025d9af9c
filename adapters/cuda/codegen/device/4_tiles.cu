// The image is [N, H, W, C]. Its transform is stored as [N, TilesY, TilesX, Points, Points, C], so
// that each point is one strided matrix for the whole batch. After unrolling, m's entries are
// constants, and its zeros cost nothing.

DEVICE void addScaled(float& sum, float weight, float x) {
  if (weight != 0.0f) sum = fmaf(weight, x, sum);
}

// A thread takes one channel of one tile.
template <class G> DEVICE void unfoldTiles(const float* image, float* points, const float (&m)[G::Points][G::Side]) {
  if (threadNumber() >= G::Threads) return;
  const int c = threadNumber() % G::C, tile = threadNumber() / G::C, n = tile / (G::TilesY * G::TilesX);
  const int top = tile / G::TilesX % G::TilesY * G::Step - G::PadY, left = tile % G::TilesX * G::Step - G::PadX;
  float half[G::Points][G::Side] = {};
#pragma unroll
  for (int y = 0; y < G::Side; y++) {
#pragma unroll
    for (int x = 0; x < G::Side; x++) {
      const bool inside = within(top + y, G::H) && within(left + x, G::W);
      const float pixel = inside ? image[((n * G::H + top + y) * G::W + left + x) * G::C + c] : 0.0f;
#pragma unroll
      for (int i = 0; i < G::Points; i++) addScaled(half[i][x], m[i][y], pixel);
    }
  }
#pragma unroll
  for (int i = 0; i < G::Points; i++) {
#pragma unroll
    for (int j = 0; j < G::Points; j++) {
      float sum = 0.0f;
#pragma unroll
      for (int x = 0; x < G::Side; x++) addScaled(sum, m[j][x], half[i][x]);
      points[((tile * G::Points + i) * G::Points + j) * G::C + c] = sum;
    }
  }
}

// addCorner adds to a square of pixels what a tile gives that starts UP and BACK squares before it.
template <class G, int UP, int BACK>
DEVICE void addCorner(float (&square)[G::Step][G::Step], const float* tile, const float (&m)[G::Points][G::Side]) {
  constexpr int top = UP * G::Step, left = BACK * G::Step;
#pragma unroll
  for (int i = 0; i < G::Points; i++) {
    float half[G::Step] = {};
#pragma unroll
    for (int j = 0; j < G::Points; j++) {
      const float point = tile[(i * G::Points + j) * G::C];
#pragma unroll
      for (int x = 0; x < G::Step; x++) {
        if (left + x < G::Side) addScaled(half[x], m[j][(left + x) % G::Side], point);
      }
    }
#pragma unroll
    for (int y = 0; y < G::Step; y++) {
#pragma unroll
      for (int x = 0; x < G::Step; x++) {
        if (top + y < G::Side) addScaled(square[y][x], m[i][(top + y) % G::Side], half[x]);
      }
    }
  }
}

// A thread takes one channel of one square of the padded image, from the tiles that cover it.
template <class G> DEVICE void foldTiles(const float* points, float* image, const float (&m)[G::Points][G::Side]) {
  if (threadNumber() >= G::Threads) return;
  const int c = threadNumber() % G::C, at = threadNumber() / G::C;
  const int sx = at % G::SquaresX, sy = at / G::SquaresX % G::SquaresY, n = at / (G::SquaresX * G::SquaresY);
  auto exists = [=](int up, int back) { return within(sy - up, G::TilesY) && within(sx - back, G::TilesX); };
  auto tile = [=](int up, int back) { return points + ((n * G::TilesY + sy - up) * G::TilesX + sx - back) * G::Points * G::Points * G::C + c; };
  float square[G::Step][G::Step] = {};
  if (exists(0, 0)) addCorner<G, 0, 0>(square, tile(0, 0), m);
  if constexpr (G::Side > G::Step) {
    if (exists(0, 1)) addCorner<G, 0, 1>(square, tile(0, 1), m);
    if (exists(1, 0)) addCorner<G, 1, 0>(square, tile(1, 0), m);
    if (exists(1, 1)) addCorner<G, 1, 1>(square, tile(1, 1), m);
  }
#pragma unroll
  for (int y = 0; y < G::Step; y++) {
#pragma unroll
    for (int x = 0; x < G::Step; x++) {
      const int row = sy * G::Step + y - G::PadY, column = sx * G::Step + x - G::PadX;
      if (within(row, G::H) && within(column, G::W)) image[((n * G::H + row) * G::W + column) * G::C + c] = square[y][x];
    }
  }
}
