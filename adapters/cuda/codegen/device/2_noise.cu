// This is graph.Random, bit for bit.

DEVICE unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 0x85ebca6bu;
  x = (x ^ x >> 13) * 0xc2b2ae35u;
  return x ^ x >> 16;
}

template <class G> DEVICE void noise(const float* keys, float* out) {
  const int i = threadNumber();
  if (i >= G::Threads) return;
  const float* key = keys + i / G::Size * 2;
  const unsigned site = G::Site;
  const unsigned a = scramble(unsigned(key[0]) ^ scramble(site)), b = scramble(unsigned(key[1]) + (site << 24));
  out[i] = float(scramble(scramble(a + b + i % G::Size) ^ scramble(a) ^ b) >> 8) / 16777216.0f;
}
