#pragma once

#include "design/writes/image.h"
#include "design/writes/steps.h"

// The steps by which a procedure keeps SQL's constraints. `names` are those of the rows that it has, and gets
// the new ones.
namespace sibila::design {

/// NOT NULL and CHECK. `values` are what the change stores.
Steps check_row(const Change& change, const std::vector<NamedTerm>& values);

/// That each row which the changed one comes to refer to is there.
Steps check_parents(const Change& change, Supports& supports, Names& names);

/// That no row refers to one that is to be deleted, by a foreign key that forbids it.
Steps check_children(const SourceTables& sources, const Row& subject, Supports& supports, Names& names);

/// Names as `row` the key of the row that may have these values of a unique set. Its home tells whether it
/// has.
Step find_claimant(std::string row, const SourceTable& source, const Names& unique, const Terms& values,
                   Supports& supports);

/// A unique set of columns other than the primary key, and the table in which rows claim its values.
///
/// Invariant: a row has a value only while it holds the claim on it. It takes the claim before its home is
/// written, and gives it up after. So a claim alone proves nothing, since its write may yet be called off: a
/// conflict is reported only if the claimant's home has the value, and otherwise the procedure starts again.
///
/// In a design with views, a view stands for that table. It is only read, so the invariant does not hold.
class Claim {
 public:
  Claim(Names columns, const Table& table, const Change& change)
      : columns_(std::move(columns)), table_(table), change_(change) {}

  const Names& columns() const { return columns_; }

  /// The row that has the new values, if one does.
  struct Holder {
    Steps reads;
    Terms key;
    Term is_other_row;
  };
  Holder find_holder(Supports& supports, Names& names) const;

  Step take(Steps otherwise) const;
  /// Gives up what `take` took.
  Step call_off() const { return release(true); }
  /// Gives up the values that the row had.
  Step leave() const { return release(false); }

 private:
  /// Whether the row needs a claim in that state that it does not in the other.
  Term differs(bool is_after) const;
  Step release(bool is_after) const;

  Names columns_;
  const Table& table_;
  const Change& change_;
};

Step fail_as_duplicate(Term when, const SourceTable& source, const Names& columns);

}  // namespace sibila::design
