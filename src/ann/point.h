#pragma once

#include <span>
#include <vector>

#include "ann/similarity.h"
#include "base/bytes.h"
#include "base/result.h"

namespace sibila::ann {

/// A vector that is ready to be compared with others of its size.
///
/// The more similar two are, the less is their distance. It is the Euclidean distance; for the cosine, that
/// between the vectors at unit length; and for the dot product, that product negated.
class Point {
 public:
  explicit Point(Similarity similarity) : similarity_(similarity) {}

  /// Takes a value of vector<float, n>. Fails for one that can be neither indexed nor searched for.
  Result<> assign(BytesView value);

  std::span<const float> components() const { return components_; }
  double distance_to(const Point& other) const;

 private:
  Similarity similarity_;
  std::vector<float> components_;
};

}  // namespace sibila::ann
