#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/read.h"
#include "query/write/condition.h"
#include "query/write/operation.h"

namespace sibila::query {

/// An INSERT, UPDATE or DELETE with all of its values. It refers to nothing but its table.
struct BoundWrite {
  enum class Expectation { kNone, kExists, kAbsent };

  schema::TablePtr table;
  model::PartitionKeys partition_keys;
  /// It acts on these rows of each partition. If it names none, it acts on the static row alone...
  std::optional<std::vector<model::Clustering>> rows;
  /// ...or deletes these slices.
  std::optional<std::vector<model::Slice>> deleted_slices;
  bool deletes_rows = false;
  bool marks_rows = false;
  std::vector<Change> changes;
  bool reads_first = false;
  bool sets_statics = false;

  std::optional<Timestamp> timestamp;
  std::int32_t ttl = 0;

  Expectation expectation = Expectation::kNone;
  std::vector<Test> tests;

  bool is_conditional() const { return expectation != Expectation::kNone || !tests.empty(); }
};

/// Gathers writes into one mutation for each partition.
class Mutations {
 public:
  /// Gives what is stored of a row of a partition, or of its static row; null if there is nothing.
  using Lookup = std::function<const model::RowView*(BytesView partition_key, const model::Clustering* row)>;

  /// `timestamp` serves the writes that have none of their own, and all those of a conditional statement.
  Mutations(Timestamp timestamp, Seconds now, Clock& clock, bool conditional = false)
      : timestamp_(timestamp),
        now_(now),
        list_order_{conditional ? std::optional(timestamp) : std::nullopt, clock},
        conditional_(conditional) {}

  void reserve(std::size_t partitions) { mutations_.reserve(partitions); }
  /// `stored` is needed only for a write that reads first.
  Result<> add(const BoundWrite& write, const Lookup& stored = nullptr);
  std::vector<model::Mutation> take() { return std::move(mutations_); }

 private:
  static constexpr std::size_t kSearchedInTurn = 16;

  model::Mutation& mutation_for(const schema::TablePtr& table, const Bytes& partition_key);

  Timestamp timestamp_;
  Seconds now_;
  ListOrder list_order_;
  bool conditional_;
  std::vector<model::Mutation> mutations_;
  /// Of all but the first few, which are quicker to search in turn.
  std::map<std::pair<schema::Generation, Bytes>, std::size_t> positions_;
};

}  // namespace sibila::query
