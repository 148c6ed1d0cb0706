#pragma once

#include <set>

#include "replica/vectors/graph_cache.h"

namespace sibila::replica {

/// One batch of changes to the graphs of one index, which is worked out from one snapshot.
///
/// New nodes go to the newest graph. They are in its copy in memory before the batch is applied, and old ones
/// are removed there only afterwards. So a search finds the node of every row of its snapshot, unless that
/// row has had its vector replaced while the search ran.
class GraphEdit {
 public:
  /// All four must outlive it.
  GraphEdit(store::Store& store, GraphCache& cache, const schema::Table& table, const schema::Index& index);
  /// Unless it was committed, the copy that it added to is no longer the stored graph, and is forgotten.
  ~GraphEdit();
  GraphEdit(const GraphEdit&) = delete;
  GraphEdit& operator=(const GraphEdit&) = delete;

  /// Call it before any other method.
  Result<> open(Seconds now);
  VectorReader& reader() { return reader_; }
  const ann::Quantizer& quantizer() const { return quantizer_; }
  const std::vector<GraphHeader>& headers() const { return headers_; }

  /// Searches slow down among removed nodes. So such a graph takes no new ones, and is drained: its rows move
  /// to the newest graph.
  static bool is_mostly_removed(const GraphHeader& graph) { return 2 * graph.live < graph.nodes; }

  /// Gives the row the node that its vector calls for, or none. Gives whether the one that it had was stale.
  Result<bool> refresh(BytesView row);
  /// The same, and it ends the row's wait.
  Result<> take_waiting(BytesView row);
  /// Gives the row a new node, if its own is in that graph. The old one stays until the graph is dropped.
  Result<> move_from(GraphId graph, BytesView row);
  void drop_graph(GraphId graph);

  /// Whether it is time to commit.
  bool is_full() const;
  /// Whether it has looked at any row, or dropped a graph.
  bool has_begun() const { return !refreshed_.empty() || dropped_; }
  Result<> commit();
  Result<std::shared_ptr<LoadedGraph>> load(const GraphHeader& graph);

 private:
  /// Loads it into `point_`, and gives its fingerprint. Nothing if the row has none that can be indexed.
  Result<std::optional<std::uint64_t>> read_vector(BytesView row);
  Result<> add_node(BytesView row, std::uint64_t fingerprint);
  Result<> remove_node(const Location& location);
  Result<> open_newest_graph();

  store::Store& store_;
  GraphCache& cache_;
  const schema::Table& table_;
  const schema::Index& index_;
  const ann::Quantizer quantizer_;
  store::Snapshot snapshot_;
  VectorReader reader_{snapshot_, index_.generation};
  store::Batch batch_;
  VectorWriter writer_{batch_, index_.generation};
  Seconds now_ = 0;
  ann::Point point_;

  std::vector<GraphHeader> headers_;
  /// The snapshot does not show what has been done for these, so each is done once.
  std::set<Bytes, std::less<>> refreshed_;
  /// Of the last header, once a node has been added.
  std::shared_ptr<LoadedGraph> newest_;
  std::set<Graph::Node> relinked_;
  std::vector<Location> removed_;
  std::set<GraphId> changed_;
  std::optional<GraphId> dropped_;
};

}  // namespace sibila::replica
