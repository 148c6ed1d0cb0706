#include "tools/shell/shell.h"

#include <iostream>

#include <unistd.h>

#include "base/file.h"
#include "base/text_file.h"
#include "commands.h"
#include "cql/lexer.h"
#include "streams.h"
#include "tools/shell/names.h"

namespace sibila::app {
namespace {

struct ShellArguments {
  Target target;
  std::optional<std::string> statements;
  std::optional<std::string> file;
  std::string format = "table";
  bool is_raw = false;
};

/// Any other script would find nothing in a new database to read or to change.
bool creates_something(std::string_view script) {
  cql::Lexer lexer(script);
  cql::Token before;
  for (cql::Token token = lexer.next(); token.kind != cql::Token::Kind::kEnd; token = lexer.next()) {
    const bool runs_a_file = tools::is_word(before, "source") && token.kind == cql::Token::Kind::kString;
    if (token.is(cql::Keyword::kCreate) || runs_a_file) return true;
    before = token;
  }
  return false;
}

Result<> run_shell(ShellArguments& arguments) {
  const bool is_piped = !arguments.statements && !arguments.file && ::isatty(STDIN_FILENO) == 0;
  std::optional<std::string> script = arguments.statements;
  if (arguments.file) script = TRY(read_file(*arguments.file));
  if (is_piped) script.emplace(std::istreambuf_iterator<char>(std::cin), std::istreambuf_iterator<char>());
  const std::string source = arguments.file.value_or(is_piped ? "stdin" : "");
  if (script && !arguments.statements) script = TRY(to_utf8(*script, source));
  if (!script || creates_something(*script)) arguments.target.allow_new_database();
  Session session = TRY(arguments.target.connect());
  using enum tools::Format;
  tools::Shell shell(session,
                     arguments.format == "csv"    ? kCsv
                     : arguments.format == "json" ? kJson
                                                  : kTable,
                     std::cout, std::cerr);
  shell.guards_formulas = !arguments.is_raw;
  if (script) {
    TRY(shell.run_script(*script, source));
  } else {
    tools::run_interactively(shell);
  }
  return flush_output();
}

}  // namespace

Action define_shell(CLI::App& command) {
  const auto arguments = std::make_shared<ShellArguments>();
  arguments->target.define(command);
  CLI::Option* execute = command.add_option("-e,--execute", arguments->statements, "Run this CQL and exit");
  command.add_option("-f,--file", arguments->file, "Run this script and exit")->excludes(execute);
  command.add_option("--format", arguments->format)
      ->check(CLI::IsMember({"table", "csv", "json"}))
      ->capture_default_str();
  command.add_flag("--raw", arguments->is_raw,
                   "In CSV, no apostrophe before text that a spreadsheet would run");
  command.footer(R"(Examples:
  sibila shell
  sibila shell cql://db.example.org/shop -u reader --tls
  sibila shell ./data -f schema.cql
  sibila shell --format csv -e "SELECT * FROM clima.estaciones")");
  return [arguments] { return run_shell(*arguments); };
}

}  // namespace sibila::app
