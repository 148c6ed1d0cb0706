#pragma once

#include <functional>
#include <optional>

#include "ann/graph.h"
#include "replica/keys.h"
#include "store/batch.h"
#include "store/version.h"

/// An index of vectors is a table of the store, so it is logged, checked and compacted as rows are:
///
///     partition   suffix    value
///     W           row                                  Rows that wait: their vectors have been written.
///     G           graph     nodes  live  bytes         The graphs.
///     N graph     node      row  code                  A removed node has no row.
///     E graph     node      links
///     L           row       graph  node  fingerprint   Where each row's node is.
///
/// A row is named by its flat key (keys.h) without the generation. Every suffix starts with kRowTag.
///
/// Invariant: in every snapshot, a row that has a vector either waits or has a live node with that vector's
/// code. A write only makes its row wait, and GraphBuilder ends the wait in the batch that stores the node.
/// The converse does not hold, so a search reads the row of each node that it means to give.
namespace sibila::replica {

/// The sequence of the snapshot in which it was begun, so that none is used twice.
using GraphId = std::uint64_t;
using ann::Graph;

/// Only a regular column has graphs. A search on any other compares every row.
bool has_graphs(const schema::Table& table, const schema::Index& index);
ann::Quantizer quantizer_for(const schema::Table& table, const schema::Index& index);

Bytes row_name(const store::Key& row);
Result<store::Position> row_named(BytesView name);
std::uint64_t hash_of_row(BytesView name);
/// Requires a name that row_named() takes.
ring::Token token_of_row(BytesView name);

struct GraphHeader {
  GraphId id = 0;
  std::uint64_t nodes = 0;
  std::uint64_t live = 0;
  /// What it takes in memory.
  std::uint64_t bytes = 0;
};

struct NodeEntry {
  Graph::Node node = 0;
  BytesView row;
  BytesView code;
};

struct Location {
  GraphId graph = 0;
  Graph::Node node = 0;
  /// Of the vector. A row that is written again with the same one keeps its node.
  std::uint64_t fingerprint = 0;
};

/// Adds changes of one index to a batch.
class VectorWriter {
 public:
  VectorWriter(store::Batch& batch, schema::Generation index) : batch_(batch), index_(index) {}

  void make_wait(BytesView row);
  /// Spares a write that came after that sequence.
  void end_wait(BytesView row, store::Sequence as_of);
  void put_header(const GraphHeader& header);
  void put_node(GraphId graph, const NodeEntry& entry);
  void put_links(GraphId graph, Graph::Node node, BytesView links);
  void put_location(BytesView row, const std::optional<Location>& location);
  void drop_graph(GraphId graph, store::Sequence as_of);

 private:
  /// Without a value, it erases the entry.
  void put(BytesView partition, BytesView name, std::optional<BytesView> value);

  store::Batch& batch_;
  schema::Generation index_;
};

/// Reads one index. What a visitor is given lasts for the call, and it says whether to go on.
class VectorReader {
 public:
  template <typename... Arguments>
  using Visitor = std::function<Result<bool>(Arguments...)>;

  /// `snapshot` must outlive it.
  VectorReader(store::Snapshot& snapshot, schema::Generation index) : snapshot_(snapshot), index_(index) {}

  /// The oldest first.
  Result<std::vector<GraphHeader>> headers();
  Result<std::optional<Location>> location_of(BytesView row);

  Result<> visit_waiting(BytesView first_row, const Visitor<BytesView>& visit_row);
  Result<> visit_located(BytesView first_row, const Visitor<BytesView>& visit_row);
  /// Each code has that size.
  Result<> visit_nodes(GraphId graph, Graph::Node first, std::size_t code_size,
                       const Visitor<const NodeEntry&>& visit_node);
  /// Of every node, in order.
  Result<> visit_links(GraphId graph, Graph::Node first, const Visitor<BytesView>& visit_node);

 private:
  /// Gives the live entries' names and values.
  Result<> visit(BytesView partition, BytesView first, BytesView end,
                 const Visitor<BytesView, BytesView>& visitor);

  store::Snapshot& snapshot_;
  schema::Generation index_;
};

}  // namespace sibila::replica
