#pragma once

#include "query/write/write.h"

namespace sibila::query {

/// A BEGIN BATCH statement.
Result<PlanPtr> plan_batch(const cql::Batch& statement, const Planning& planning);

/// A statement of a batch, with the values for its markers.
struct BatchEntry {
  WritePlan::Ptr plan;
  std::span<const protocol::BoundValue> values;
};

/// The native protocol's BATCH.
void run_batch(cql::Batch::Kind kind, std::span<const BatchEntry> entries, const Request& request,
               Completion<protocol::Reply> done);

}  // namespace sibila::query
