#pragma once

#include "query/environment.h"
#include "query/write/bound_write.h"

namespace sibila::query {

/// About what a request's writes will take in memory, known before they are spread over every key that they
/// name.
class WriteSize {
 public:
  explicit WriteSize(const Environment& environment) : most_(environment.memory.largest_write()) {}

  /// Fails once they are too large.
  Result<> add(const BoundWrite& write);

 private:
  const std::size_t most_;
  double bytes_ = 0;
};

}  // namespace sibila::query
