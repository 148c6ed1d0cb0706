#pragma once

#include <array>
#include <functional>
#include <ostream>

#include "base/result.h"
#include "sibila/session.h"
#include "tools/shell/output.h"

namespace sibila::tools {

/// Runs CQL and the shell's own commands, and prints what they give.
class Shell {
 public:
  static constexpr auto kCommands =
      std::to_array<std::string_view>({"CONSISTENCY", "SERIAL", "PAGING", "TIMING", "TRACING", "FORMAT",
                                       "EXPAND", "SOURCE", "HELP", "EXIT", "QUIT"});

  /// Results go to `out`; warnings, timings and replies to commands go to `notes`.
  Shell(Session& session, Format format, std::ostream& out, std::ostream& notes)
      : session_(session), format_(format), out_(out), notes_(notes) {}

  /// The script is UTF-8. Stops at the first error, and gives it with its line in `source`, unless that name
  /// is empty.
  Result<> run_script(std::string_view script, std::string_view source, std::size_t lines_before = 0);

  /// Whether a line is one of the shell's commands, which need no semicolon.
  static bool is_command(std::string_view line);
  bool has_quit() const { return has_quit_; }
  Session& session() { return session_; }

  /// Asked between the pages of a result: whether to go on. If it is set, pages are short.
  std::function<bool()> wants_more;
  /// In cells. It is set at a terminal, where writes are confirmed too.
  std::function<std::size_t()> screen_width;
  /// Whether CSV gets an apostrophe before text that a spreadsheet would run.
  bool guards_formulas = true;

 private:
  Result<> run_statement(std::string_view text);
  Result<> run_command(std::string_view text);
  Result<> run_source(std::string_view command);
  std::size_t widest_table() const;
  Result<> set_consistency(const std::string& level, bool serial);

  Session& session_;
  Format format_;
  std::ostream& out_;
  std::ostream& notes_;
  StatementOptions options_;
  /// Nothing until PAGING is used; 0 for no pauses.
  std::optional<std::int32_t> page_size_;
  /// Nothing for only where a table would not fit the screen.
  std::optional<bool> expands_;
  int open_sources_ = 0;
  bool timing_ = false;
  bool has_quit_ = false;
};

/// Reads from the terminal until the user leaves.
void run_interactively(Shell& shell);

}  // namespace sibila::tools
