#include "tools/shell/copy_command.h"

#include <algorithm>

#include "base/plural.h"
#include "base/text.h"
#include "tools/files/files.h"
#include "tools/shell/names.h"

namespace sibila::tools {
namespace {

/// These pace cqlsh's own work, and change nothing in the rows.
constexpr auto kPacingOptions = std::to_array<std::string_view>(
    {"chunksize", "ingestrate", "maxattempts", "maxbatchsize", "maxrequests", "minbatchsize", "numprocesses",
     "pagesize", "pagetimeout", "reportfrequency"});

class CopyParser {
 public:
  explicit CopyParser(std::string_view command) : lexer_(command) {
    lexer_.next();
    next_ = lexer_.next();
  }

  Result<> parse() {
    job.table = take().text;
    if (take_if(".")) job.table += fmt::format(".{}", take().text);
    if (take_if("(")) {
      do job.columns.push_back(name_in(take()));
      while (take_if(","));
      if (!take_if(")")) return malformed();
    }
    is_export = take_if("to");
    if (!is_export && !take_if("from")) return malformed();
    const bool is_printed = is_export && take_if("stdout");
    if (!is_printed && next_.kind != cql::Token::Kind::kString) return malformed();
    job.path = is_printed ? "-" : take().unquoted();
    for (bool has_more = take_if("with"); has_more; has_more = take_if("and")) TRY(parse_option());
    return next_.kind == cql::Token::Kind::kEnd ? Result<>() : malformed();
  }

  files::Transfer job{.has_header = false};
  bool is_export = false;

 private:
  static Failure malformed() {
    return fail(ErrorCode::kSyntax,
                "Write COPY table [(columns)] TO or FROM 'file' [WITH HEADER = true AND ...]");
  }

  cql::Token take() { return std::exchange(next_, lexer_.next()); }

  bool take_if(std::string_view text) {
    if (!next_.is(text) && !is_word(next_, text)) return false;
    take();
    return true;
  }

  Result<> parse_option() {
    const std::string name = name_in(take());
    if (!take_if("=")) return malformed();
    const cql::Token given = take();
    const std::string value =
        given.kind == cql::Token::Kind::kString ? given.unquoted() : std::string(given.text);
    if (name == "header") {
      job.has_header = equals_ignoring_case(value, "true");
      if (!*job.has_header && !equals_ignoring_case(value, "false"))
        return invalid("HEADER is true or false");
    } else if (name == "delimiter") {
      job.delimiter = files::parse_delimiter(value);
      if (!job.delimiter) return invalid("DELIMITER is one character that is no quote, or \\t");
    } else if (name == "null") {
      job.null_text = value;
    } else if (std::ranges::count(kPacingOptions, name) == 0) {
      return invalid(
          "COPY takes HEADER, DELIMITER and NULL, but not {}. `sibila import` and `sibila export` have more",
          to_upper(name));
    }
    return {};
  }

  cql::Lexer lexer_;
  cql::Token next_;
};

}  // namespace

Result<> run_copy(Session& session, std::string_view command, std::optional<Consistency> consistency,
                  bool guards_formulas, std::ostream& notes) {
  CopyParser copy(command);
  TRY(copy.parse());
  copy.job.consistency = consistency;
  copy.job.format = files::FileFormat::kCsv;
  if (!copy.is_export) return files::import_rows(session, {copy.job}, notes, notes);
  const std::uint64_t count = TRY(files::export_rows(session, {copy.job, !guards_formulas}, notes));
  notes << fmt::format("Exported {}.\n", count_of(count, "row"));
  return {};
}

}  // namespace sibila::tools
