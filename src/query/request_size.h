#pragma once

#include "query/planner.h"

/// The parts of a request that take far more memory than their bytes, so that a bound on bytes is not enough.
namespace sibila::query {

class PartCount {
 public:
  explicit PartCount(const Environment& environment) : most_(environment.memory.most_parts()) {}

  /// Each fails once the request has too many.
  Result<> add_tokens(std::string_view text);
  Result<> add_elements(const Planned& planned, std::span<const protocol::BoundValue> values);

 private:
  Result<> check() const;

  const std::size_t most_;
  std::size_t count_ = 0;
};

}  // namespace sibila::query
