#pragma once

#include "cluster/heal/cleanup.h"
#include "cluster/heal/progress.h"
#include "cluster/heal/step_calls.h"

/// Copying a whole range of a table from an old replica to a new one, in pages where it can.
namespace sibila::cluster {

/// Serves COPY.
void serve_copies(Context& context);

struct RangeToCopy {
  model::TokenRange tokens;
  /// The host ids of its old replicas. Any one will do, and another can go on where that one failed.
  std::vector<Bytes> sources;
  /// Hears the token that the copy has come to.
  std::function<void(ring::Token)> on_reached;
};

/// Once a range has been copied that is noted on the disk, and it is not copied again in the same step. One
/// that is cut short leaves nothing.
Async<> copy_range(StepCalls& calls, Cleanup& cleanup, RangeToCopy range, Pace& pace);

/// For rows that have changed past the writer: gives the table's indexes their entries.
Async<> add_index_entries(StepCalls& calls, model::TokenRange tokens, Pace& pace);

/// Erases the notes of earlier steps.
Async<> forget_copies(Context& context);

}  // namespace sibila::cluster
