#pragma once

#include <list>

#include "design/writes/supports.h"

namespace sibila::design {

/// A row of the relational model that an operation has, or can read.
struct Row {
  std::string name;
  const SourceTable* table = nullptr;
  Names by;
  Terms values;
  /// Whether it is sure to exist, so that its `by` columns are known without reading it.
  bool is_present = false;
  /// Whether to read it even so, to see that it is there.
  bool must_check = false;

  Term column(const std::string& column_name) const;
  Terms columns(const Names& names) const;
};

/// A part of an operation: its reads, then its loops, then its writes. A row is read only if something uses
/// it, and only for the columns that are used.
class Scope {
 public:
  /// The outermost. `names` are those of rows that the operation has already, and gets the new ones.
  explicit Scope(Names& names) : names_(names) {}
  Scope(Scope& outer, Row row) : names_(outer.names_), outer_(&outer), row_(std::move(row)) {}

  /// The row that the operation is about, by its key. Without it the operation ends.
  Row& add_subject(Row row) { return reads_.emplace_back(std::move(row)); }
  /// The one row, if any, with these values. It is read as far out as its values are known.
  const Row& look_up(const SourceTable& table, const Names& by, const Terms& values);
  /// A loop over the rows with these values.
  Scope& for_each(const SourceTable& table, const Names& by, const Terms& values);
  const Row& row() const { return row_; }

  void write(Write statement, bool is_counter = false);
  void run(Step step) { runs_.push_back(std::move(step)); }

  std::vector<Step> steps(Supports& supports) const;

 private:
  Row new_row(const SourceTable& table, const Names& by, const Terms& values, bool is_present);
  bool gives_any(const Terms& values) const;
  /// `used` gets the columns that the steps use.
  std::vector<Step> steps(Supports& supports, Terms& used) const;

  Names& names_;
  Scope* outer_ = nullptr;
  Row row_;  ///< Of a loop.
  std::list<Row> reads_;
  std::list<Scope> loops_;
  std::vector<Write> writes_;
  std::vector<Write> counts_;
  std::vector<Step> runs_;
};

}  // namespace sibila::design
