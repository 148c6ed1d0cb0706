#pragma once

#include "design/writes/image.h"

namespace sibila::design {

/// What a change to the row at a path does to a table's rows.
enum class Effect {
  kNone,
  kInPlace,  ///< Some values change.
  kMove,     ///< Rows may come, go or change their key.
  kStatics,  ///< It is the owner of some statics, and writes them itself.
};

/// For each path in the table where the operation has an effect. It has none to see to in a view.
std::vector<std::pair<std::string, Effect>> effects_on(const Table& table, const Operation& operation);

/// Adds to `scope` all that keeps `table` true.
void write_copies(const Table& table, const Change& change, Scope& scope);

}  // namespace sibila::design
