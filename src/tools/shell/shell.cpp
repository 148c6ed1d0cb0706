#include "tools/shell/shell.h"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "base/file.h"
#include "base/text.h"
#include "base/text_file.h"
#include "cql/script.h"
#include "ring/consistency.h"
#include "session/paging.h"
#include "tools/shell/copy_command.h"
#include "tools/shell/names.h"
#include "tools/shell/remarks.h"
#include "tools/shell/trace.h"

namespace sibila::tools {
namespace {

constexpr std::int32_t kScreenPage = 100;
constexpr std::int32_t kScriptPage = 5000;
constexpr int kMostOpenSources = 8;

constexpr std::string_view kHelp =
    R"(End a CQL statement with a semicolon. Tab completes names; DESCRIBE shows the schema.
  CONSISTENCY [level]          ONE, QUORUM, LOCAL_QUORUM, ALL...
  SERIAL CONSISTENCY [level]   SERIAL or LOCAL_SERIAL, for conditional writes
  PAGING rows | OFF            pause after so many rows
  TIMING ON | OFF              show how long each statement takes
  TRACING ON | OFF             show the trace of each statement
  FORMAT table | csv | json
  EXPAND ON | OFF | AUTO       a line for each value; AUTO where a table would not fit
  SOURCE 'file'                run a script
  COPY table [(columns)] TO | FROM 'file.csv' [WITH HEADER = true];
  EXIT, or Ctrl-D
)";

std::vector<std::string> command_words(std::string_view line) {
  std::istringstream text(to_upper(line.substr(0, line.find(';'))));
  return {std::istream_iterator<std::string>(text), {}};
}

}  // namespace

bool Shell::is_command(std::string_view line) {
  const std::vector<std::string> words = command_words(line.substr(0, 100));
  // psql's commands end with their lines too.
  return !words.empty() &&
         (std::ranges::count(kCommands, words.front()) > 0 || words.front().starts_with('\\'));
}

Result<> Shell::run_script(std::string_view script, std::string_view source, std::size_t lines_before) {
  cql::Script split = cql::split_script(script);
  if (!split.rest.text.empty()) split.statements.push_back(split.rest);
  for (const auto& [text, line] : split.statements) {
    if (has_quit_) break;
    const std::size_t line_end = text.find('\n');
    Result<> outcome;
    if (is_command(text) && line_end != std::string_view::npos) {
      // A command ends with its line, so what follows it here is a statement of its own.
      outcome = run_command(text.substr(0, line_end));
      if (outcome) TRY(run_script(text.substr(line_end), source, lines_before + line - 1));
    } else {
      outcome = is_command(text) ? run_command(text) : run_statement(text);
    }
    if (outcome) continue;
    // What a SOURCE runs has had its own.
    const std::string_view failed = is_command(text) ? text.substr(0, line_end) : text;
    const std::string advice =
        is_word(cql::Lexer(text).next(), "source") ? "" : advice_for(session_, failed, outcome.error());
    if (!advice.empty()) outcome.error().message += "\n" + advice;
    if (!source.empty())
      outcome.error().message =
          fmt::format("{}:{}: {}", source, lines_before + line, outcome.error().message);
    return outcome;
  }
  return {};
}

Result<> Shell::run_statement(std::string_view text) {
  if (is_word(cql::Lexer(text).next(), "copy")) {
    out_.flush();
    return run_copy(session_, text, options_.consistency, guards_formulas, notes_);
  }
  const bool pauses = wants_more && page_size_ != 0;
  StatementOptions options = options_;
  options.page_size = page_size_ > 0 ? *page_size_ : pauses ? kScreenPage : kScriptPage;
  ResultPrinter printer(out_, format_, guards_formulas, widest_table());
  std::chrono::duration<double, std::milli> spent{};
  std::string trace_id;
  do {
    const auto start = std::chrono::steady_clock::now();
    Result<Rows> page = session_.execute({std::string(text), options});
    if (!page && session::refuses_paging(page.error()))
      page = session_.execute({std::string(text), options_});
    spent += std::chrono::steady_clock::now() - start;
    if (!page) return Failure(std::move(page).error());
    printer.print(*page);
    for (const std::string& warning : page->warnings()) notes_ << "Warning: " << printable(warning) << '\n';
    if (std::exchange(options.traced, false)) trace_id = page->trace_id();
    options.paging_state = page->paging_state();
  } while (!options.paging_state.empty() && (!pauses || wants_more()));
  printer.finish();
  notes_ << printer.guard().report();
  if (const std::string done = confirmation_of(text); screen_width && !printer.has_columns() && !done.empty())
    notes_ << done << '\n';
  if (timing_) notes_ << fmt::format("Time: {:.3f} ms\n", spent.count());
  if (trace_id.empty()) return {};
  out_.flush();
  return print_trace(session_, trace_id, notes_);
}

std::size_t Shell::widest_table() const {
  if (expands_) return *expands_ ? 0 : SIZE_MAX;
  return screen_width ? screen_width() : SIZE_MAX;
}

Result<> Shell::run_source(std::string_view command) {
  const std::vector<cql::Token> tokens = tokens_of(command);
  if (tokens.size() != 2 || tokens[1].kind != cql::Token::Kind::kString)
    return fail(ErrorCode::kSyntax, "Write SOURCE 'file', with the quotes");
  if (open_sources_ == kMostOpenSources) return invalid("SOURCE may be nested {} deep", kMostOpenSources);
  const std::string path = tokens[1].unquoted();
  const std::string script = TRY(to_utf8(TRY(read_file(path)), path));
  ++open_sources_;
  Result<> outcome = run_script(script, path);
  --open_sources_;
  return outcome;
}

Result<> Shell::run_command(std::string_view text) {
  std::vector<std::string> words = command_words(text);
  if (words[0] == "SOURCE") return run_source(text);
  const bool serial = words.size() > 1 && words[0] == "SERIAL" && words[1] == "CONSISTENCY";
  if (serial) words.erase(words.begin());
  const std::string name = words.size() > 2 ? "" : words[0];
  const std::string argument = words.size() > 1 ? words[1] : "";
  if (name == "CONSISTENCY") return set_consistency(argument, serial);
  if (name == "EXIT" || name == "QUIT") {
    has_quit_ = true;
  } else if (name == "HELP") {
    out_ << kHelp;
  } else if (name == "TIMING" && (argument == "ON" || argument == "OFF")) {
    timing_ = argument == "ON";
  } else if (name == "TRACING" && (argument == "ON" || argument == "OFF")) {
    options_.traced = argument == "ON";
  } else if (name == "EXPAND" && (argument == "ON" || argument == "OFF" || argument == "AUTO")) {
    expands_ = argument == "AUTO" ? std::nullopt : std::optional(argument == "ON");
  } else if (name == "PAGING" &&
             (argument == "ON" || argument == "OFF" || parse_integer<std::int32_t>(argument) > 0)) {
    page_size_ = argument == "OFF" ? 0 : parse_integer<std::int32_t>(argument);
  } else if (name == "FORMAT" && (argument == "TABLE" || argument == "CSV" || argument == "JSON")) {
    format_ = argument == "CSV" ? Format::kCsv : argument == "JSON" ? Format::kJson : Format::kTable;
  } else {
    return fail(ErrorCode::kSyntax, "'{}' is not a command of this shell; HELP lists them", trim(text));
  }
  return {};
}

Result<> Shell::set_consistency(const std::string& level, bool serial) {
  std::optional<Consistency>& setting = serial ? options_.serial_consistency : options_.consistency;
  if (!level.empty()) {
    const std::optional<Consistency> chosen = ring::parse_consistency(level);
    if (!chosen || (serial && !ring::is_serial(*chosen)))
      return invalid("{} is not a {}consistency level", level, serial ? "serial " : "");
    setting = chosen;
  }
  const Consistency current = setting.value_or(serial ? Options().serial_consistency : Options().consistency);
  notes_ << fmt::format("{} level is {}.\n", serial ? "Serial consistency" : "Consistency",
                        ring::name_of(current));
  return {};
}

}  // namespace sibila::tools
