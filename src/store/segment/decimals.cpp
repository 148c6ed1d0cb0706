#include "store/segment/decimals.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace sibila::store {
namespace {

constexpr std::array kPowersOfTen{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
constexpr std::size_t kSampledDecimals = 16;
constexpr double kMostDigits = 1e15;
/// About what an exception costs, and what a place costs each value, in bits.
constexpr double kExceptionCost = 64;
constexpr double kPlaceCost = 3.3;

std::optional<std::int64_t> digits_of(std::int64_t bits, double power, bool is_float) {
  const double value =
      is_float ? std::bit_cast<float>(static_cast<std::int32_t>(bits)) : std::bit_cast<double>(bits);
  const double scaled = value * power;
  if (!(std::abs(scaled) < kMostDigits)) return std::nullopt;
  const auto digits = static_cast<std::int64_t>(scaled + std::copysign(0.5, scaled));
  if (Decimals::bits_of(digits, power, is_float) != bits) return std::nullopt;
  return digits;
}

/// The number of places that costs a sample least. Nothing if half of it fits none.
std::optional<std::size_t> choose_places(std::span<const std::int64_t> bits, bool is_float) {
  const std::size_t stride = bits.size() / kSampledDecimals | 1;
  std::optional<std::size_t> best;
  double least_cost = kExceptionCost / 2;
  for (std::size_t places = 0; places < kPowersOfTen.size(); ++places) {
    double cost = kPlaceCost * static_cast<double>(places);
    if (cost >= least_cost) break;
    double sampled = 0;
    double exceptions = 0;
    for (std::size_t i = 0; i < bits.size(); i += stride) {
      ++sampled;
      if (!digits_of(bits[i], kPowersOfTen[places], is_float)) ++exceptions;
    }
    cost += kExceptionCost * exceptions / sampled;
    if (cost >= least_cost) continue;
    least_cost = cost;
    best = places;
  }
  return best;
}

}  // namespace

bool encode_decimals(Bytes& out, std::span<const std::int64_t> bits, std::size_t size) {
  const bool is_float = size == sizeof(float);
  const std::optional<std::size_t> places = bits.empty() ? std::nullopt : choose_places(bits, is_float);
  if (!places) return false;
  std::vector<std::int64_t> digits(bits.size());
  std::vector<std::int64_t> indexes;
  std::vector<std::int64_t> exception_bits;
  for (std::size_t i = 0; i < bits.size(); ++i) {
    if (const std::optional<std::int64_t> exact = digits_of(bits[i], kPowersOfTen[*places], is_float)) {
      // An exception takes its neighbour's digits, so that it does not widen the column.
      if (indexes.size() == i) std::fill_n(digits.begin(), i, *exact);
      digits[i] = *exact;
    } else {
      digits[i] = i > 0 ? digits[i - 1] : 0;
      indexes.push_back(static_cast<std::int64_t>(i));
      exception_bits.push_back(bits[i]);
    }
  }
  if (indexes.size() > bits.size() / 2) return false;
  out.push_back(static_cast<char>(*places));
  encode_integers(out, digits);
  append_varint(out, indexes.size());
  if (indexes.empty()) return true;
  encode_integers(out, indexes);
  encode_integers(out, exception_bits);
  return true;
}

Decimals::Decimals(ByteReader& reader, std::size_t count, std::size_t size)
    : is_float_(size == sizeof(float)) {
  const std::size_t places = reader.take_byte();
  digits_ = Integers(reader, count);
  const std::uint64_t exceptions = reader.take_varint();
  if (places >= kPowersOfTen.size() || exceptions > count) {
    reader.mark_failed();
    return;
  }
  power_ = kPowersOfTen[places];
  exceptions_ = exceptions;
  if (exceptions == 0) return;
  indexes_ = Integers(reader, exceptions);
  exception_bits_ = Integers(reader, exceptions);
}

}  // namespace sibila::store
