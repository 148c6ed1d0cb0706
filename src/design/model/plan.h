#pragma once

#include "design/model/query.h"

// What an application does to read and to write. docs/design-json.md gives the meaning of each part.
namespace sibila::design {

struct Statement {
  std::string cql;
  Terms values;  ///< One for each marker.
};

/// The row that holds where a reading has got to: its bucket, its shard, and an item of each list.
inline constexpr const char* kPosition = "at";
/// The row that a SELECT has just returned.
inline constexpr const char* kFetched = "row";

/// How to go through the buckets.
struct Walk {
  Period period;
  bool is_descending = false;
  /// Gives the buckets. Without it they are all those from `first` to `last`.
  std::optional<Statement> directory;
  Term first;
  Term last;
};

/// How to answer a query.
struct Reading {
  std::string table;
  std::vector<NamedTerm> lists;
  std::optional<Walk> walk;
  std::int64_t shards = 1;
  Statement select;
  Term keep = all_of({});
  /// If not empty, the rows of several partitions are to be merged in this order.
  std::vector<Sort> merge;
  /// Whether the buckets come in the order of the answer, so that the walk may stop at the limit.
  bool is_walk_in_order = true;
  std::optional<Term> limit;
  bool is_one_total = false;
  std::vector<NamedTerm> outputs;
};

struct Write {
  std::string table;
  Statement statement;
  Term when;
};

struct Step {
  enum class Kind { kRead, kForEach, kBatch, kCounterBatch, kRun };

  Kind kind = Kind::kBatch;

  // kRead and kForEach.
  std::string row;
  std::string source;  ///< The relational table that the row is of.
  Reading reading;
  bool is_required = false;  ///< Without the row, the operation ends.
  std::vector<Step> steps;

  std::vector<Write> writes;

  // kRun.
  std::string operation;
  std::vector<NamedTerm> key;
  Term when = all_of({});
};

/// One kind of change to one relational table.
struct Operation {
  enum class Kind { kInsert, kUpdate, kDelete };

  Kind kind = Kind::kInsert;
  const SourceTable* table = nullptr;
  Names columns;  ///< Those that an update sets.
  std::vector<Step> steps;

  std::string name() const;
};

}  // namespace sibila::design
