#include "ann/quantizer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "ann/kernels.h"

namespace sibila::ann {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t kFewestQuantized = 64;
constexpr double kSteps = 255;
/// Of a point's length. It covers the rounding of the arithmetic on codes.
constexpr double kRoundingError = 1e-6;

struct CodeHeader {
  double squared_length = 0;
  float least = 0;
  float step = 0;
  std::uint32_t sum = 0;
  float error = 0;
};
static_assert(sizeof(CodeHeader) == 24);

CodeHeader header_of(const char* code) {
  CodeHeader header;
  std::memcpy(&header, code, sizeof header);
  return header;
}

const std::uint8_t* bytes_of(const char* code) {
  return reinterpret_cast<const std::uint8_t*>(code + sizeof(CodeHeader));
}

float rounded_up(double value) {
  return std::nextafter(static_cast<float>(value), std::numeric_limits<float>::infinity());
}

}  // namespace

Quantizer::Quantizer(Similarity similarity, std::size_t dimensions)
    : similarity_(similarity),
      dimensions_(dimensions),
      keeps_floats_(dimensions < kFewestQuantized || dimensions > kMostBytesInProduct),
      code_size_(keeps_floats_ ? dimensions * sizeof(float) : sizeof(CodeHeader) + (dimensions + 3) / 4 * 4) {
}

Bytes Quantizer::encode(const Point& point) const {
  const std::span<const float> components = point.components();
  SIBILA_CHECK(components.size() == dimensions_);
  if (keeps_floats_) return {reinterpret_cast<const char*>(components.data()), code_size_};

  const auto [least, greatest] = std::ranges::minmax(components);
  CodeHeader header{.least = least, .step = rounded_up((double{greatest} - least) / kSteps)};
  const double steps_in_one = 1.0 / header.step;
  Bytes code(code_size_, '\0');
  double squared_error = 0;
  for (std::size_t at = 0; at < dimensions_; ++at) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and the error is measured below.
    const auto byte = static_cast<std::uint8_t>((double{components[at]} - least) * steps_in_one + 0.5);
    const double decoded = least + double{header.step} * byte;
    code[sizeof header + at] = static_cast<char>(byte);
    header.sum += byte;
    header.squared_length += decoded * decoded;
    squared_error += (decoded - components[at]) * (decoded - components[at]);
  }
  header.error = rounded_up(std::sqrt(squared_error) + kRoundingError * std::sqrt(header.squared_length));
  std::memcpy(code.data(), &header, sizeof header);
  return code;
}

double Quantizer::estimate(const char* a, const char* b) const {
  const bool is_product = similarity_ == Similarity::kDotProduct;
  if (keeps_floats_)
    return is_product ? -dot_product(a, b, dimensions_) : std::sqrt(squared_distance(a, b, dimensions_));
  // The sum of (x.least + x.step * a[i]) * (y.least + y.step * b[i]), multiplied out.
  const CodeHeader x = header_of(a);
  const CodeHeader y = header_of(b);
  const double product =
      double{x.least} * y.least * static_cast<double>(dimensions_) + double{x.least} * y.step * y.sum +
      double{y.least} * x.step * x.sum +
      double{x.step} * y.step * dot_product_of_bytes(bytes_of(a), bytes_of(b), dimensions_);
  return is_product ? -product : std::sqrt(std::max(x.squared_length + y.squared_length - 2 * product, 0.0));
}

// By the triangle inequality; for the dot product, by that of Cauchy and Schwarz.
double Quantizer::least_distance(const char* a, const char* b) const {
  if (keeps_floats_) return estimate(a, b);
  const CodeHeader x = header_of(a);
  const CodeHeader y = header_of(b);
  if (similarity_ != Similarity::kDotProduct) return estimate(a, b) - x.error - y.error;
  return estimate(a, b) - x.error * std::sqrt(y.squared_length) - y.error * std::sqrt(x.squared_length) -
         double{x.error} * y.error;
}

}  // namespace sibila::ann
