#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace sibila::cql {

struct ScriptStatement {
  std::string_view text;  ///< From its first token to its last, without the semicolon.
  std::size_t line = 1;   ///< Where it starts in the script.
};

struct Script {
  /// Those that a semicolon ends. Empty statements are left out.
  std::vector<ScriptStatement> statements;
  /// What follows the last of them; its text is empty if that is only space and comments. A shell reads
  /// more lines while there is some. At the end of a file it is the last statement.
  ScriptStatement rest;
};

/// Cuts `script` at each semicolon that is outside strings, quoted names, comments and BEGIN BATCH.
/// It judges nothing else, so a shell's own commands pass through. The result points into `script`.
Script split_script(std::string_view script);

}  // namespace sibila::cql
