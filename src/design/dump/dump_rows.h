#pragma once

#include <optional>

#include "base/result.h"
#include "design/model/words.h"

// The two forms in which pg_dump writes rows. An error is the bare cause.
namespace sibila::design {

/// What a COPY or an INSERT gives rows to.
struct DumpTarget {
  std::string table;                   ///< As the model names it.
  Names columns;                       ///< Empty for all of them, in their order.
  std::vector<std::size_t> generated;  ///< The places of those for which an INSERT says DEFAULT.

  bool operator==(const DumpTarget&) const = default;
};

/// Each value as PostgreSQL prints it. Nothing is null.
using DumpValues = std::vector<std::optional<std::string>>;

/// Of COPY ... FROM stdin.
Result<DumpTarget> read_copy_target(std::string_view statement);
/// Of one line after it.
DumpValues read_copy_row(std::string_view line);

struct DumpInsert {
  DumpTarget target;
  struct Row {
    std::size_t offset = 0;  ///< In the statement.
    DumpValues values;
  };
  std::vector<Row> rows;
};

Result<DumpInsert> read_insert(std::string_view statement);

}  // namespace sibila::design
