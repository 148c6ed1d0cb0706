#pragma once

#include <ostream>

#include "base/result.h"
#include "sibila/session.h"

namespace sibila::tools {

/// Runs cqlsh's command, as an import or an export:
///
///     COPY table [(column, ...)] TO 'file' | TO STDOUT | FROM 'file' [WITH option = value [AND ...]]
Result<> run_copy(Session& session, std::string_view command, std::optional<Consistency> consistency,
                  bool guards_formulas, std::ostream& notes);

}  // namespace sibila::tools
