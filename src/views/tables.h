#pragma once

#include "cluster/cluster.h"
#include "cluster/runtime.h"
#include "views/changes.h"
#include "views/derivation.h"

namespace sibila::views {

using cluster::Async;
using cluster::Duration;
using Rows = std::vector<model::RowCopy>;

/// What the views are kept on. All that it refers to must outlive the keeper.
struct Foundation {
  /// The replica of a node that serves alone, or the cluster, or what chooses between them.
  model::Backend& backend;
  replica::Replica& replica;
  Clock& clock;
  /// From any thread. Null while the node serves alone.
  std::function<cluster::Cluster*()> cluster;
  /// See totals.cpp. Tests make it small.
  std::size_t most_members_of_branch = 128;
};

/// One loop's reads and writes of tables, views and ledgers. Each is at QUORUM.
class Tables {
 public:
  Tables(const Foundation& its_foundation, cluster::Scheduler& scheduler)
      : foundation(its_foundation), runtime(scheduler) {}

  /// One wrong clock must not make rows leave a view early.
  Seconds now() const;
  /// Above `latest` by at least 2, which leaves the one below it for deletions.
  Timestamp version_above(Timestamp latest) const;

  /// At `now`, or else at the present second.
  Async<Rows> read(model::Read read, std::size_t limit, std::optional<Seconds> now = std::nullopt);
  /// With its marker.
  Async<std::optional<model::RowCopy>> read_row(const schema::TablePtr& table, const RowKey& key,
                                                Seconds now);
  Async<> write(const Changes& changes);
  /// Reads the row, and those that it is joined to.
  Async<Derivation> derive(const KeptView& view, const RowKey& row);

  /// Side by side. Gives the first failure, once all have ended.
  Async<> run_all(std::vector<Async<>> all);

  const Foundation& foundation;
  cluster::Runtime runtime;

 private:
  Consistency level() const;
};

/// Makes the read go on after that row.
void continue_after(model::Read& read, const model::RowView& row);
RowKey key_of(const model::RowView& row);

}  // namespace sibila::views
