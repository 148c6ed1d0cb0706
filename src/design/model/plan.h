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

struct Step;

/// How to make one answer of several readings. Its terms are of the row `row`, which has their outputs.
struct Gathering {
  struct Source {
    std::string name;
    Reading reading;
    Term keep = all_of({});
    std::vector<Step> asks;  ///< For each row, before `keep`.
  };

  std::vector<Source> sources;
  Terms distinct;  ///< Rows that agree in all of these are one row.
  /// The columns in which that row has their sum, each with its value where there is nothing to add.
  std::vector<NamedTerm> add_up;
  std::vector<Sort> merge;
  std::optional<Term> offset;
  std::optional<Term> limit;
  bool has_nulls_if_no_row = false;
  std::vector<Step> asks;  ///< For each row, before `outputs`.
  std::vector<NamedTerm> outputs;
};

struct Step {
  enum class Kind {
    kRead,
    kForEach,
    kBatch,
    kCounterBatch,
    kRun,
    // Only procedures have these.
    kLet,
    kIf,
    kConditional,
    kRestart,
    kFail,
    kDone,
    kGather,
    kAsk,
    kEach,
  };

  Kind kind = Kind::kBatch;
  Term when = all_of({});

  std::string row;     ///< That a kRead, a kForEach or a kLet names.
  std::string source;  ///< The relational table that the row is of.
  Reading reading;
  bool is_required = false;  ///< Without the row, the operation ends.
  bool is_serial = false;
  /// The body of a kForEach, a kIf, a kAsk or a kEach, or what follows if a kConditional is not applied.
  std::vector<Step> steps;

  std::vector<Write> writes;  ///< A kConditional has one.

  std::string operation;  ///< That a kRun follows.
  /// The key of a kRun, the row of a kLet, what a kDone returns, or the parameters that a kAsk adds.
  std::vector<NamedTerm> values;

  bool has_changed_row = false;  ///< Of a kDone.
  // kFail.
  std::string sqlstate;
  std::string message;

  std::optional<Gathering> gathering;  ///< The answer of a kGather, or the rows of a kEach.

  // kAsk.
  std::string parameter;  ///< That gets the first value of the answer.
  bool is_list = false;   ///< Whether it gets that of every row.
};

/// The plan of one of the application's statements, from its parameters to its answer.
struct Procedure {
  std::string name;
  Place place;
  std::string sql;
  std::vector<Step> steps;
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

/// Whether PostgreSQL would apply the rule at such a change.
bool concerns(const WriteRule& rule, const Operation& operation);

}  // namespace sibila::design
