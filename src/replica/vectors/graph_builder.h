#pragma once

#include "replica/metadata.h"
#include "replica/vectors/graph_edit.h"

namespace sibila::replica {

/// What a search has noticed that the builder could mend.
struct SearchReport {
  bool is_empty() const { return !has_met_waiting_rows && stale_rows.empty() && graphs_on_disk.empty(); }

  schema::Generation index = 0;
  bool has_met_waiting_rows = false;
  /// Each has a node, and no vector.
  std::vector<Bytes> stale_rows;
  std::vector<GraphId> graphs_on_disk;
};

/// Keeps the graphs of every index of vectors in step with its rows, on the Indexer's thread.
///
/// Expiry, and deletions of more than one row, make no row wait. Their nodes are removed when a search meets
/// them, or by a sweep that goes round all nodes. It checks one for each that is added, goes on for as long
/// as it finds stale ones, and otherwise checks a few every ten seconds.
class GraphBuilder {
 public:
  GraphBuilder(store::Store& store, const Clock& clock)
      : store_(store), clock_(clock), cache_(store, clock) {}

  /// These two are for any thread.
  GraphCache& cache() { return cache_; }
  void report(SearchReport report);

  /// Makes one edit of each index that needs any. False if none did.
  Result<bool> step(const Catalog& catalog);
  /// The next steps check every node.
  void sweep_all(const Catalog& catalog);

 private:
  struct Progress {
    std::size_t turn = 0;
    /// Rows wait in the order of their keys, so it goes round, or the last ones might wait for ever.
    Bytes next_waiting;
    std::vector<Bytes> stale_rows;
    Bytes next_swept;
    std::size_t rows_to_sweep = 0;
    Timestamp swept_idly_at = 0;
    Timestamp evicted_at = 0;
    /// The next node to move out of a graph that is being drained.
    Location next_moved;
  };

  Result<bool> step_index(const schema::Table& table, const schema::Index& index);
  bool must_evict_to_add(schema::Generation index, std::span<const GraphHeader> graphs) const;
  Result<> load_graphs(GraphEdit& edit, std::span<const GraphId> wanted);
  static Result<> take_waiting(GraphEdit& edit, Progress& progress);
  static Result<> sweep(GraphEdit& edit, Progress& progress);
  static Result<> drain_graph(GraphEdit& edit, Progress& progress);

  store::Store& store_;
  const Clock& clock_;
  GraphCache cache_;
  std::map<schema::Generation, Progress> progress_;

  std::mutex mutex_;
  std::map<schema::Generation, SearchReport> reports_;
};

}  // namespace sibila::replica
