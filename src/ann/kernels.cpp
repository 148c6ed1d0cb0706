#include "ann/kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include "base/bytes.h"

namespace sibila::ann {
namespace {

#if defined(__x86_64__)
template <typename Loop>
[[gnu::target("avx2"), gnu::flatten]] auto with_avx2(Loop loop) {
  return loop();
}

constexpr std::size_t kBytesInStep = 16;

/// Of whole steps. The compiler's own loop takes only half as many bytes at a time.
[[gnu::target("avx2")]] std::int32_t dot_product_with_avx2(const std::uint8_t* a, const std::uint8_t* b,
                                                           std::size_t size) {
  using Lanes [[gnu::vector_size(32)]] = std::int32_t;
  Lanes sums{};
  for (std::size_t at = 0; at < size; at += kBytesInStep) {
    const __m256i x = _mm256_cvtepu8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i_u*>(a + at)));
    const __m256i y = _mm256_cvtepu8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i_u*>(b + at)));
    sums += reinterpret_cast<Lanes>(_mm256_madd_epi16(x, y));
  }
  return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}
#endif

/// The compiler vectorises `loop` twice: for any processor of this kind, and for one with AVX2.
template <typename Loop>
auto vectorised(Loop loop) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) return with_avx2(loop);
#endif
  return loop();
}

double float_at(const void* floats, std::size_t index) {
  float value = 0;
  std::memcpy(&value, static_cast<const char*>(floats) + index * sizeof value, sizeof value);
  return value;
}

/// A compiler may not reorder a sum of floats, so it is split into lanes here.
template <typename Term>
double sum_in_lanes(std::size_t size, Term term) {
  return vectorised([size, term] {
    std::array<double, 16> lanes{};
    std::size_t at = 0;
    for (; at + lanes.size() <= size; at += lanes.size()) {
      for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] += term(at + lane);
    }
    double sum = at == 0 ? 0 : std::accumulate(lanes.begin(), lanes.end(), 0.0);
    for (; at < size; ++at) sum += term(at);
    return sum;
  });
}

}  // namespace

double dot_product(const void* a, const void* b, std::size_t size) {
  return sum_in_lanes(size, [a, b](std::size_t at) { return float_at(a, at) * float_at(b, at); });
}

double squared_distance(const void* a, const void* b, std::size_t size) {
  return sum_in_lanes(size, [a, b](std::size_t at) {
    const double difference = float_at(a, at) - float_at(b, at);
    return difference * difference;
  });
}

std::int32_t dot_product_of_bytes(const std::uint8_t* a, const std::uint8_t* b, std::size_t size) {
  std::int32_t sum = 0;
  std::size_t at = 0;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) {
    at = size - size % kBytesInStep;
    sum = dot_product_with_avx2(a, b, at);
  }
#endif
  for (; at < size; ++at) sum += a[at] * b[at];
  return sum;
}

std::uint32_t decode_floats(const char* big_endian, float* out, std::size_t size) {
  return vectorised([big_endian, out, size] {
    constexpr std::uint32_t kAllButSign = 0x7FFF'FFFF;
    std::uint32_t largest = 0;
    for (std::size_t at = 0; at < size; ++at) {
      const auto bits = load_big_endian<std::uint32_t>(big_endian + at * sizeof(float));
      largest = std::max(largest, bits & kAllButSign);
      out[at] = std::bit_cast<float>(bits);
    }
    return largest;
  });
}

}  // namespace sibila::ann
