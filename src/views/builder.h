#pragma once

#include "base/retry_log.h"
#include "views/progress.h"
#include "views/tables.h"

namespace sibila::views {

/// Builds new views, by refreshing each row of their first tables. What is written meanwhile has notes of its
/// own.
///
/// The first member that is up does it. How far it has come is in the ledger, so any other can go on from
/// there, and two at once do no harm.
class Builder {
 public:
  Builder(Tables& tables, PlanCache& plans, Progress& progress)
      : tables_(tables), plans_(plans), progress_(progress) {}

  Async<> run();
  /// On any node: finishes the views whose tables are small, so that they can be read as soon as they are
  /// made.
  Async<> build_small_views();

 private:
  bool is_this_nodes_turn() const;
  /// Goes through so many pages of rows, or fewer if they end. With none it only learns how far the build is.
  Async<> advance(const KeptView& view, std::size_t pages);
  Async<std::optional<RowKey>> read_position(const KeptView& view);
  Async<> mark_as_built(const KeptView& view);

  Tables& tables_;
  PlanCache& plans_;
  Progress& progress_;
  RetryLog retries_{tables_.foundation.clock};
};

}  // namespace sibila::views
