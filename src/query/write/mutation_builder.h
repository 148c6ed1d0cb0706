#pragma once

#include <functional>
#include <map>

#include "query/write/bound_write.h"

namespace sibila::query {

/// Gathers writes into one mutation for each partition.
class MutationBuilder {
 public:
  /// Gives what is stored of a row of a partition, or of its static row; null if there is nothing.
  using Lookup =
      std::function<const model::RowView*(BytesView partition_key, const model::ClusteringView* row)>;

  /// `timestamp` serves the writes that have none of their own, and all those of a conditional statement.
  MutationBuilder(Scratch& scratch, Timestamp timestamp, Seconds now, Clock& clock, bool conditional = false)
      : scratch_(scratch),
        timestamp_(timestamp),
        now_(now),
        list_order_{conditional ? std::optional(timestamp) : std::nullopt, clock},
        conditional_(conditional) {}

  void reserve(std::size_t partitions) { mutations_.reserve(partitions); }
  /// `stored` is needed only for a write that reads first.
  Result<> add(const BoundWrite& write, const Lookup& stored = nullptr);
  /// They point into this, and where the writes do.
  model::Mutations mutations() const { return mutations_; }

 private:
  static constexpr std::size_t kSearchedInTurn = 16;

  model::Mutation& mutation_for(const schema::TablePtr& table, BytesView partition_key);
  model::RowWrite& begin_row(model::Mutation& mutation);
  /// Adds the write's changes to the mutation's last row, and takes that away if it stays empty.
  Result<> finish_row(model::Mutation& mutation, const BoundWrite& write, const Moment& moment,
                      const model::RowView* stored);

  Scratch& scratch_;
  Timestamp timestamp_;
  Seconds now_;
  ListOrder list_order_;
  bool conditional_;
  std::pmr::vector<model::Mutation> mutations_{&scratch_};
  /// Of all but the first few, which are quicker to search in turn.
  std::pmr::map<std::pair<schema::Generation, BytesView>, std::size_t> positions_{&scratch_};
};

}  // namespace sibila::query
