#pragma once

#include "ann/point.h"
#include "base/prefetch.h"

namespace sibila::ann {

/// Makes the codes that a graph holds in place of points: a byte for each component, in 255 steps from the
/// point's least component to its greatest. It needs no training, so one code serves in any graph.
///
///     squared length (8)  least (4)  step (4)  sum of the bytes (4)  error (4)  bytes...  padding to 4
///
/// `error` is how far the code is from its point. A short vector is kept as its floats: there a byte would be
/// too coarse, and would save little. All is little-endian, and is stored as it is.
class Quantizer {
 public:
  Quantizer(Similarity similarity, std::size_t dimensions);

  std::size_t code_size() const { return code_size_; }
  Bytes encode(const Point& point) const;

  /// Hints that it will soon be compared. Codes lie scattered, and waiting for them is most of a search.
  void prefetch(const char* code) const {
    prefetch_bytes(code, code_size_);
    __builtin_prefetch(code + code_size_ - 1);
  }
  /// About the distance between the points of two codes.
  double estimate(const char* a, const char* b) const;
  /// Never more than that distance. So whoever has enough points nearer than this can pass the other over.
  double least_distance(const char* a, const char* b) const;

 private:
  Similarity similarity_;
  std::size_t dimensions_;
  bool keeps_floats_;
  std::size_t code_size_;
};

}  // namespace sibila::ann
