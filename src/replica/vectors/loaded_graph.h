#pragma once

#include <shared_mutex>

#include <boost/unordered/unordered_flat_map.hpp>

#include "replica/vectors/layout.h"

namespace sibila::replica {

/// A graph in memory, with the rows of its nodes. GraphBuilder alone changes it, and it has every node that
/// any snapshot has.
class LoadedGraph {
 public:
  LoadedGraph(const ann::Quantizer& quantizer, std::size_t capacity) : graph_(quantizer, capacity) {}

  static Result<std::shared_ptr<LoadedGraph>> load(VectorReader& reader, const GraphHeader& header,
                                                   const ann::Quantizer& quantizer);
  /// What one more node adds to GraphHeader::bytes.
  static std::size_t bytes_for_node(const ann::Quantizer& quantizer, BytesView row);

  /// As Graph's.
  std::vector<Graph::Node> add(BytesView row, BytesView code);
  void remove(Graph::Node node);

  /// Any other thread holds this while it uses the three below.
  std::shared_lock<std::shared_mutex> lock_to_read() const { return std::shared_lock(mutex_); }
  const Graph& graph() const { return graph_; }
  BytesView row_of(Graph::Node node) const;
  /// The live node of the row with that hash_of_row().
  std::optional<Graph::Node> find(std::uint64_t row_hash) const;

 private:
  void add_row(BytesView row);

  mutable std::shared_mutex mutex_;
  Graph graph_;
  /// End to end.
  Bytes rows_;
  std::vector<std::uint32_t> row_ends_;
  boost::unordered_flat_map<std::uint64_t, Graph::Node> live_nodes_;
};

}  // namespace sibila::replica
