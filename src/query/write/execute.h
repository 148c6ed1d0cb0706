#pragma once

#include <span>

#include "query/plan.h"
#include "query/write/bound_write.h"

namespace sibila::query {

/// Writes that take effect together.
struct WriteSet {
  std::span<BoundWrite> writes;  ///< They may be moved from.
  Seconds now = 0;
  std::optional<cql::Batch::Kind> batch;
  std::optional<Timestamp> timestamp;  ///< The batch's own.

  model::WriteOptions::Kind kind() const {
    using Kind = model::WriteOptions::Kind;
    if (!batch) return Kind::kSimple;
    return *batch == cql::Batch::Kind::kLogged ? Kind::kLoggedBatch : Kind::kUnloggedBatch;
  }
};

void execute_writes(const WriteSet& set, const Request& request, Scratch& scratch,
                    Completion<protocol::Reply>&& done);

}  // namespace sibila::query
