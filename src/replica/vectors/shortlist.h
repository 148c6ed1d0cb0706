#pragma once

#include <limits>

#include "replica/vectors/allowed_rows.h"
#include "replica/vectors/loaded_graph.h"

namespace sibila::replica {

/// The rows that may be nearest to a query, by their codes in any number of graphs.
///
/// Invariant: no row that it has left out is nearer than frontier(). That is certain where it has compared
/// every code, and likely where it has walked.
class Shortlist {
 public:
  struct Candidate {
    double least_distance = 0;
    Bytes row;
  };

  /// It keeps `size` rows, and only of `allowed`, if that is not null. All must outlive it.
  Shortlist(const model::Read& read, const ann::Quantizer& quantizer, BytesView query, std::size_t size,
            const AllowedRows* allowed);

  /// About how many codes add() would compare.
  std::size_t cost_of(const GraphHeader& graph) const;
  void add(const LoadedGraph& loaded);
  /// Compares every code of a graph that is not in memory.
  Result<> add_stored(VectorReader& reader, GraphId graph);

  /// The nearest first. Nothing may be added afterwards.
  const std::vector<Candidate>& finish();
  /// Infinite if it has left none out.
  double frontier() const { return frontier_; }

 private:
  std::size_t beam() const;
  std::size_t cost_of_walk() const;
  /// False if it came to a dead end, as it may among many equal vectors.
  bool walk(const LoadedGraph& loaded);
  void offer(BytesView row, const char* code);

  const model::Read& read_;
  const ann::Quantizer& quantizer_;
  const char* const query_;
  const std::size_t size_;
  const AllowedRows* const allowed_;
  /// What the name of each row starts with, if the read has one partition.
  Bytes partition_;
  /// A heap, with the farthest on top.
  std::vector<Candidate> candidates_;
  double frontier_ = std::numeric_limits<double>::infinity();
};

}  // namespace sibila::replica
