#pragma once

#include <deque>
#include <optional>
#include <string>

#include "design/model/term.h"
#include "design/model/words.h"

// The relational model, as the input gives it.
namespace sibila::design {

/// Stands for a file's name where the input is answers to `--ask`.
inline constexpr std::string_view kAnswers = "your answers";

struct Place {
  std::string file;
  std::size_t line = 0;

  /// Then the user has seen no SQL, so its lines and comments mean nothing to them.
  bool is_in_answers() const { return file == kAnswers; }
  std::string describe() const;
};

struct SourceType {
  std::string sql;  ///< PostgreSQL's own name, such as int8.
  std::string cql;
  double bytes = 0;  ///< Of a usual value.
  bool can_be_key = true;
  bool keeps_order = true;         ///< Whether CQL sorts its values as SQL does.
  std::optional<int> scale;        ///< The digits after the point, if they are fixed.
  std::optional<double> distinct;  ///< How many values there are, if few.
  std::string caveat;              ///< What is lost on the way to CQL.
  bool keeps_equality = true;      ///< Whether CQL's = finds two values equal where SQL's does.
  bool has_one_form = true;        ///< Whether values that SQL stores as equal reach CQL as the same bytes.
  bool has_constraints = false;    ///< Of a domain: a check, a default or NOT NULL.
};

struct SourceColumn {
  std::string name;
  SourceType type;
  bool is_nullable = true;
  bool defaults_to_now = false;
  /// Null, a constant, or a nameless parameter for what the application must work out.
  Term default_value;
};

/// What PostgreSQL does at a write, beyond keys, foreign keys and NOT NULL: a check, a trigger, and the like.
struct WriteRule {
  Place place;
  std::string what;  ///< "a CHECK", "a trigger".
  Names columns;     ///< Those whose update it concerns. If there are none, any update does.
  /// Of a check that the designer can read: when the row breaks it. No plan can keep any other rule.
  std::optional<Term> violation;
  bool is_on_insert = true;
  bool is_on_update = true;
  bool is_on_delete = false;
};

struct SourceTable;

struct ForeignKey {
  enum class OnDelete { kRefuse, kCascade, kSetNull };

  Names columns;
  const SourceTable* parent = nullptr;
  Names parent_columns;
  OnDelete on_delete = OnDelete::kRefuse;
  /// Whether the parent's row is sure to exist at every step of every write.
  bool is_certain = true;
};

/// `-- rows:` or `-- rate:`.
struct Volume {
  double amount = 0;  ///< Rows, or rows a second.
  bool is_rate = false;
  Names per;
};

struct SourceTable {
  std::string name;       ///< With its schema, unless that is public.
  std::string base_name;  ///< In a design with views: that of the CQL table which has its rows.
  Place place;
  std::vector<SourceColumn> columns;
  /// Sets of columns that no two rows share. The primary key is first.
  std::vector<Names> uniques;
  /// The primary key, or a unique set that is never null. Empty if there is neither.
  Names key;
  std::vector<ForeignKey> foreign_keys;
  std::vector<WriteRule> rules;
  /// Whether some of its definition could not be parsed.
  bool is_incomplete = false;

  std::vector<Volume> volumes;
  std::int64_t keep_seconds = 0;
  /// With a retention: the column, added by the designer, that holds when a row expires.
  std::string expiry_column;
  /// The column, added by the designer and stored only if a procedure needs it, that orders a row's changes.
  std::string version_column;

  bool is_deleted_from = true;
  std::optional<Names> updated_columns;  ///< If not all are.

  const SourceColumn* find(std::string_view column) const;
  /// Without those that the designer adds.
  Names column_names() const;
  bool may_update(const std::string& column) const;
  /// The column, as one of the row called `row`.
  Term term(const std::string& row, const std::string& column) const;
  Terms terms(const std::string& row, const Names& names) const;
};

/// Tables point to one another, so they never move.
using SourceTables = std::deque<SourceTable>;

/// From a row to the one row, at most, that some of its columns name.
struct Join {
  std::string path;    ///< The same join has the same path in every query. The root's is empty.
  std::string parent;  ///< The path of the row that holds `from`.
  Names from;
  const SourceTable* table = nullptr;
  Names to;
  bool is_certain = false;  ///< That a row is found whenever no column of `from` is null.

  bool operator==(const Join&) const = default;
};

/// The rows behind a query or a table: each row of `root`, with what it joins to, that meets the conditions.
/// Their terms' columns have a path as their row.
struct RowSet {
  const SourceTable* root = nullptr;
  std::vector<Join> joins;  ///< Each after its parent.
  Terms conditions;

  const Join& join_at(const std::string& path) const;
  const SourceTable& table_at(const std::string& path) const;
  /// The column that `term` is, or is derived from.
  const SourceColumn& source_of(const Term& term) const;
  Terms from_terms(const Join& join) const;

  bool may_be_null(const Term& term) const;
  /// Adds the conditions, if any are needed, under which `term` is not null.
  void require(const Term& term);
  /// Drops the joins that neither these terms nor the conditions need.
  void keep_joins_for(const Terms& terms);

  /// For people: a joined column has its table's name before it.
  std::string describe(const Term& term) const;
  std::string describe(const Terms& terms) const;
};

}  // namespace sibila::design
