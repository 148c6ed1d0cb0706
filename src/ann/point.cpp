#include "ann/point.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "ann/kernels.h"

namespace sibila::ann {
namespace {

/// Cassandra's limit.
constexpr float kLargestComponent = 1e17F;

Failure refuse_component(std::span<const float> components) {
  const auto bad =
      std::ranges::find_if_not(components, [](float x) { return std::abs(x) <= kLargestComponent; });
  return invalid("{} value at vector[{}]={}", std::isfinite(*bad) ? "Out-of-bounds" : "Non-finite",
                 bad - components.begin(), *bad);
}

}  // namespace

Result<> Point::assign(BytesView value) {
  if (value.empty()) return invalid("An empty vector cannot be indexed or queried");
  components_.resize(value.size() / sizeof(float));
  const std::uint32_t largest = decode_floats(value.data(), components_.data(), components_.size());
  if (largest > std::bit_cast<std::uint32_t>(kLargestComponent)) return refuse_component(components_);
  if (similarity_ != Similarity::kCosine) return {};
  if (largest == 0) return invalid("Zero vectors cannot be indexed or queried with cosine similarity");
  const double scale = 1 / std::sqrt(dot_product(components_.data(), components_.data(), components_.size()));
  for (float& component : components_) component = static_cast<float>(component * scale);
  return {};
}

double Point::distance_to(const Point& other) const {
  SIBILA_CHECK(components_.size() == other.components_.size());
  const float* const theirs = other.components_.data();
  if (similarity_ == Similarity::kDotProduct)
    return -dot_product(components_.data(), theirs, components_.size());
  return std::sqrt(squared_distance(components_.data(), theirs, components_.size()));
}

}  // namespace sibila::ann
