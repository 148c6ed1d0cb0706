#pragma once

#include <memory>
#include <vector>

#include "ann/quantizer.h"

namespace sibila::ann {

/// A navigable small-world graph of codes (HNSW: Malkov and Yashunin, 2016), on hnswlib. Each node is linked
/// to some near ones, and a few nodes also have far links, on higher levels. A walk goes down the levels,
/// each time to the nearest node that it can reach.
///
/// Any number of threads may read it while none changes it.
class Graph {
 public:
  /// They are numbered from 0, in the order in which they came.
  using Node = std::uint32_t;

  Graph(const Quantizer& quantizer, std::size_t capacity);
  ~Graph();

  /// Of memory, on average.
  static std::size_t bytes_for_node(const Quantizer& quantizer);

  std::size_t size() const;
  std::size_t capacity() const;
  void reserve(std::size_t capacity);

  /// Requires room. Gives the nodes whose links have changed, of which the new one is the last.
  std::vector<Node> add(BytesView code);
  /// Walks still pass through it, but never give it.
  void remove(Node node);
  bool is_removed(Node node) const;
  const char* code(Node node) const;

  /// Up to so many that are near, the nearest first. A wider beam misses fewer of the nearest.
  std::vector<Node> walk(const char* query, std::size_t beam) const;

  /// To store them: for each level from the lowest, a count and the neighbours, all as varints.
  Bytes links(Node node) const;
  /// A stored graph is made again from its nodes in their order, and then finish_restoring(). Requires room.
  /// False if it makes no sense.
  bool restore(BytesView code, BytesView links);
  bool finish_restoring();

 private:
  struct Library;

  std::unique_ptr<Library> library_;
};

}  // namespace sibila::ann
