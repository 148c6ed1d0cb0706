#pragma once

#include <ostream>

#include "design/design.h"
#include "design/dump/dump_file.h"
#include "sibila/session.h"

namespace sibila::design {

/// Reads every row of the dumps, and fails at the first that no base table can hold. It gives the ways in
/// which those that are loaded will differ, a sentence each.
Result<Names> check_dumps(const Design& design, std::span<Dump> dumps);

/// Makes the keyspace if it is absent, and in it a design with views: its base tables, their rows, and then
/// its views, each built. It changes nothing if the keyspace has any of those already. `log` gets a line for
/// each.
Result<> load(const Design& design, std::span<Dump> dumps, Session& session, const std::string& keyspace,
              std::ostream& log);

}  // namespace sibila::design
