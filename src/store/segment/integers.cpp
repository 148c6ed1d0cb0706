#include "store/segment/integers.h"

#include <algorithm>
#include <numeric>

#include "store/varint.h"

namespace sibila::store {
namespace {

constexpr std::uint8_t kWidthBits = 0x3F;
constexpr std::uint8_t kHasSlope = 0x40;
constexpr std::uint8_t kHasScale = 0x80;
/// A wider number could straddle nine bytes, so it takes a whole word. The head has 57 for that.
constexpr std::size_t kWidestPacked = 56;
/// Values that are closer than this have distances from a line that do not overflow.
constexpr std::uint64_t kWidestForLine = std::uint64_t{1} << 61;

struct Line {
  std::int64_t base = 0;
  std::int64_t slope = 0;
  std::uint64_t greatest_distance = 0;
};

std::uint64_t distance_between(std::int64_t a, std::int64_t b) {
  return static_cast<std::uint64_t>(wrapping_difference(std::max(a, b), std::min(a, b)));
}

/// The greatest number that divides the distance between any two values, which must not be all equal.
std::uint64_t common_step(std::span<const std::int64_t> values) {
  std::uint64_t step = 0;
  std::uint64_t last_distance = 0;
  for (std::size_t i = 1; i < values.size() && step != 1; ++i) {
    const std::uint64_t distance = distance_between(values[i], values[i - 1]);
    if (distance == last_distance || distance == step) continue;
    // Mostly the step divides it, and one division shows that.
    step = std::gcd(step, step != 0 ? distance % step : distance);
    last_distance = distance;
  }
  return step;
}

/// From the first value towards the last, in whole steps, and moved down until no value is under it.
Line sloping_line(std::span<const std::int64_t> values, std::uint64_t step) {
  const auto stride = static_cast<std::int64_t>(step);
  const std::int64_t slope = (values.back() - values.front()) / stride / (std::ssize(values) - 1) * stride;
  std::int64_t least = 0;
  std::int64_t greatest = 0;
  std::int64_t rise = -slope;
  for (const std::int64_t value : values) {
    rise += slope;
    least = std::min(least, value - values.front() - rise);
    greatest = std::max(greatest, value - values.front() - rise);
  }
  return {wrapping_sum(values.front(), least), slope, static_cast<std::uint64_t>(greatest - least)};
}

std::size_t width_for(const Line& line, std::uint64_t scale) {
  const std::size_t width = std::bit_width(line.greatest_distance / scale);
  return width > kWidestPacked ? 64 : width;
}

void pack(Bytes& out, std::span<const std::int64_t> values, const Line& line, std::uint64_t scale) {
  const std::size_t width = width_for(line, scale);
  if (width == 0) return;
  const std::size_t start = out.size();
  const std::size_t size = (values.size() * width + 7) / 8;
  out.resize(start + size + Integers::kPadding);
  char* next = out.data() + start;
  std::uint64_t bits = 0;
  std::size_t filled = 0;
  std::int64_t on_line = line.base;
  for (const std::int64_t value : values) {
    const auto distance = static_cast<std::uint64_t>(wrapping_difference(value, on_line));
    on_line = wrapping_sum(on_line, line.slope);
    bits |= (scale == 1 ? distance : distance / scale) << filled;
    filled += width;
    store_big_endian(next, std::byteswap(bits));
    next += filled / 8;
    bits = filled == 64 ? 0 : bits >> (filled / 8 * 8);
    filled %= 8;
  }
  out.resize(start + size);
}

}  // namespace

void encode_integers(Bytes& out, std::span<const std::int64_t> values) {
  // Many columns have one value, and comparing memory is much quicker than what follows.
  if (values.size() > 1 && std::memcmp(values.data(), &values[1], values.subspan(1).size_bytes()) == 0)
    values = values.first(1);
  std::int64_t least = values.empty() ? 0 : values.front();
  std::int64_t greatest = least;
  for (const std::int64_t value : values) {
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  Line line{.base = least, .greatest_distance = distance_between(least, greatest)};
  const std::uint64_t scale = least == greatest ? 1 : common_step(values);
  if (least != greatest && line.greatest_distance < kWidestForLine) {
    const Line sloping = sloping_line(values, scale);
    if (width_for(sloping, scale) < width_for(line, scale)) line = sloping;
  }
  const std::size_t width = width_for(line, scale);
  const bool has_scale = scale != 1 && width != 0;
  out.push_back(static_cast<char>(std::min(width, kWidestPacked + 1) | (line.slope != 0 ? kHasSlope : 0) |
                                  (has_scale ? kHasScale : 0)));
  append_signed_varint(out, line.base);
  if (line.slope != 0) append_signed_varint(out, line.slope);
  if (has_scale) append_varint(out, scale);
  pack(out, values, line, scale);
}

Integers::Integers(ByteReader& reader, std::size_t count) {
  const std::uint8_t head = reader.take_byte();
  base_ = static_cast<std::uint64_t>(take_signed_varint(reader));
  if ((head & kHasSlope) != 0) slope_ = static_cast<std::uint64_t>(take_signed_varint(reader));
  if ((head & kHasScale) != 0) scale_ = reader.take_varint();
  const std::size_t width = (head & kWidthBits) > kWidestPacked ? 64 : head & kWidthBits;
  const BytesView packed = reader.take((count * width + 7) / 8);
  if (packed.empty()) return;
  packed_ = packed.data();
  width_ = width;
  mask_ = ~std::uint64_t{0} >> (64 - width);
}

}  // namespace sibila::store
