#pragma once

#include "design/model/plan.h"
#include "design/model/table.h"

// The CQL that writes one row of a designed table.
namespace sibila::design {

/// Gives a term of a table in the rows that a plan has.
using ValueOf = std::function<Term(const Term&)>;

struct Cells {
  std::vector<Column> columns;
  ValueOf value_of;
};

struct Using {
  std::optional<Term> ttl;
  std::optional<Term> timestamp;
};

Statement insert_row(const Table& table, const Cells& cells, const Using& options,
                     bool if_not_exists = false);
Statement update_row(const Table& table, const Cells& cells, const Cells& key, const Using& options);
/// With no `columns`, the whole row.
Statement delete_row(const Table& table, const std::vector<Column>& columns, const Cells& key,
                     const std::optional<Term>& timestamp);
/// Adds the row to the counters of its group, or with '-' takes it from them.
Statement count_row(const Table& table, char sign, const ValueOf& value_of);

/// Makes an update or a delete apply only if the row has those values; if there are none, only if it exists.
Statement only_if(Statement statement, const Cells& expected);

/// A later write must expire with the row, and not a whole retention after it.
std::optional<Term> remaining_ttl(const Table& table, const ValueOf& value_of);

/// Whether the terms have any of those columns of the row at `path`.
bool uses(const Terms& terms, const std::string& path, const Names& names);
/// The columns outside the key that do.
std::vector<Column> values_from(const Table& table, const std::string& path, const Names& names);

}  // namespace sibila::design
