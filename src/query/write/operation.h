#pragma once

#include <optional>
#include <vector>

#include "cql/data_statements.h"
#include "model/mutation.h"
#include "query/expression/binder.h"

namespace sibila::query {

/// What a write does to one column.
struct Operation {
  enum class Kind {
    kSet,      ///< With null, deletes.
    kSetPart,  ///< An element or a field. With null, deletes it.
    kAdd,
    kSubtract,
    kPrepend,
  };

  Kind kind = Kind::kSet;
  const schema::Column* column = nullptr;
  /// For kSetPart: a map's key, a set's element, a list's index or a field's number.
  std::optional<Expression> part;
  Expression value;
  bool is_deletion = false;  ///< Written with DELETE.

  /// Whether its effect depends on what the column holds.
  bool reads_first() const;
};

/// `conditional` allows `v = v + 1` on plain numbers and text.
Result<Operation> bind_assignment(const cql::Assignment& assignment, Binder& binder, bool conditional);
Result<Operation> bind_deletion(const cql::Target& target, Binder& binder);
/// Refuses two assignments that contradict each other.
Result<> check_assignments(std::span<const cql::Assignment> assignments);

/// An operation with its values.
struct Change {
  Operation::Kind kind = Operation::Kind::kSet;
  const schema::Column* column = nullptr;
  ValueView part;
  ValueView value;
  bool is_deletion = false;
};

/// Nothing if a value is unset.
Result<std::optional<Change>> evaluate(const Operation& operation, const Scope& scope, Scratch& scratch);

/// Orders the elements that one request adds to lists.
struct ListOrder {
  /// The clock's, when it first adds any; or a conditional write's write time, which follows those before it.
  std::optional<Timestamp> time;
  Clock& clock;
  std::uint64_t added = 0;
};

/// The circumstances of a write.
struct Moment {
  model::Stamp stamp;
  Seconds now = 0;
  ListOrder& list_order;
};

/// `stored` is the row as it is, or null; only a change that reads first looks at it. The cells point
/// where the change does, or into `scratch`.
Result<> append_cells(std::pmr::vector<model::CellWrite>& cells, const Change& change, const Moment& moment,
                      const model::RowView* stored, Scratch& scratch);

}  // namespace sibila::query
