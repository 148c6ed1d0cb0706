#include "design/dump/dump_scanner.h"

#include "base/text_file.h"
#include "design/sql/script.h"
#include "design/sql/tokens.h"

namespace sibila::design {
namespace {

/// Tells, a line at a time, where statements end. A quote may span lines, and a line inside one may look like
/// anything.
class StatementEnds {
 public:
  bool is_between_statements() const { return !is_inside_ && opening_.empty(); }

  void take(const std::string& line) {
    const std::string text = std::exchange(opening_, "") + line;
    for (auto token = next_token(text, 0); token; token = next_token(text, token->end())) {
      if (token->kind == SqlToken::Kind::kUnclosed) opening_ = opening_of(token->text);
      if (token->kind != SqlToken::Kind::kCommand && opening_ != "/* ") is_inside_ = !token->is(";");
    }
  }

 private:
  /// What opens a quote or a comment, and a space, so that it cannot run into the next line's first mark.
  static std::string opening_of(std::string_view unclosed) {
    const std::size_t last = unclosed[0] == '$' ? unclosed.find('$', 1) : unclosed.find_first_of("'\"*");
    return std::string(unclosed.substr(0, last + 1)) + ' ';
  }

  bool is_inside_ = false;
  std::string opening_;
};

class DumpScanner {
 public:
  DumpScanner(Dump& dump, const DumpListener& listener)
      : stream_(dump.stream), listener_(listener), place_{dump.name} {}

  Result<> scan() {
    stream_.clear();
    stream_.seekg(0);
    bool has_rows = false;
    bool is_complete = false;
    while (next_line()) {
      const bool is_at_start = ends_.is_between_statements();
      const bool is_copy = line_.starts_with("COPY ");
      if (is_at_start && (is_copy || line_.starts_with("INSERT INTO "))) {
        has_rows = true;
        is_complete = false;
        give_sql();
        TRY(scan_rows(is_copy));
        sql_line_ = place_.line + 1;
        continue;
      }
      if (is_at_start) note_setting();
      is_complete |= line_.starts_with("-- PostgreSQL database dump complete");
      ends_.take(line_);
      if (listener_.on_sql) sql_.append(line_).push_back('\n');
    }
    if (stream_.bad()) return fail(ErrorCode::kIo, "{}: it cannot be read further", place_.describe());
    if (has_rows && !is_complete)
      return invalid_at(place_, "the dump is cut short: it lacks the comment that pg_dump ends with");
    give_sql();
    return {};
  }

 private:
  bool next_line() {
    if (!std::getline(stream_, line_)) return false;
    // An INSERT may hold a return of its own, so one is dropped only where every line has it.
    if (++place_.line == 1) has_returns_ = line_.ends_with('\r');
    if (has_returns_ && line_.ends_with('\r')) line_.pop_back();
    return true;
  }

  void give_sql() {
    if (listener_.on_sql) listener_.on_sql(sql_line_, std::exchange(sql_, ""));
  }

  void note_setting() {
    if (line_.starts_with("SET client_encoding = ") && !line_.contains("'UTF8'") &&
        !line_.contains("'SQL_ASCII'"))
      obstacle_ = "its text is not UTF-8. Dump it with --encoding UTF8";
    if (line_.starts_with("SET standard_conforming_strings = off"))
      obstacle_ = "it has standard_conforming_strings off. Dump it with that setting on";
  }

  Result<> scan_rows(bool is_copy) {
    const Place start = place_;
    if (listener_.on_row && !obstacle_.empty()) return invalid_at(start, "{}", obstacle_);
    std::string statement = line_;
    for (ends_.take(line_); !ends_.is_between_statements(); ends_.take(line_)) {
      if (!next_line()) return invalid_at(start, "the dump is cut short inside this statement");
      statement.append("\n").append(line_);
    }
    if (is_copy) return scan_copy(start, statement);
    if (!listener_.on_row) return {};
    const Result<DumpInsert> insert = read_insert(statement);
    if (!insert) return invalid_at(start, "{}", insert.error().message);
    Place place = start;
    std::size_t counted = 0;
    for (const DumpInsert::Row& row : insert->rows) {
      place.line += count_line_ends(std::string_view(statement).substr(counted, row.offset - counted));
      counted = row.offset;
      TRY(listener_.on_row(place, insert->target, row.values));
    }
    return {};
  }

  Result<> scan_copy(const Place& start, const std::string& statement) {
    const Result<DumpTarget> target = read_copy_target(statement);
    if (!target) return invalid_at(start, "{}", target.error().message);
    while (next_line()) {
      if (line_ == "\\.") return {};
      if (listener_.on_row) TRY(listener_.on_row(place_, *target, read_copy_row(line_)));
    }
    return invalid_at(start, "the dump is cut short inside the rows of {}", target->table);
  }

  std::istream& stream_;
  const DumpListener& listener_;
  Place place_;  ///< Of `line_`.
  std::string line_;
  bool has_returns_ = false;
  StatementEnds ends_;
  std::string sql_;
  std::size_t sql_line_ = 1;
  std::string obstacle_;  ///< Why its rows cannot be read, if they cannot.
};

}  // namespace

Result<> scan_dump(Dump& dump, const DumpListener& listener) {
  return DumpScanner(dump, listener).scan();
}

}  // namespace sibila::design
