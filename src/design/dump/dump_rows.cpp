#include "design/dump/dump_rows.h"

#include <charconv>

#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/schema_reader.h"
#include "design/sql/tokens.h"

namespace sibila::design {
namespace {

/// A string or a name, without its quotes.
std::string without_quotes(std::string_view quoted) {
  std::string text;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    text += quoted[i];
    if (quoted[i] == quoted[0]) ++i;
  }
  return text;
}

/// Takes up to `most` digits in that base from the front of `text`, as one byte.
std::optional<char> take_coded_byte(std::string_view& text, int base, std::size_t most) {
  unsigned code = 0;
  const char* end = std::from_chars(text.data(), text.data() + std::min(most, text.size()), code, base).ptr;
  if (end == text.data()) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return static_cast<char>(code);
}

/// A field of COPY's text format.
std::string without_escapes(std::string_view field) {
  constexpr std::string_view kLetters = "bfnrtv";
  constexpr std::string_view kMeanings = "\b\f\n\r\t\v";
  std::string text;
  for (std::size_t slash = field.find('\\'); slash != std::string_view::npos && slash + 1 < field.size();
       slash = field.find('\\')) {
    text += field.substr(0, slash);
    field.remove_prefix(slash + 1);
    if (const std::optional<char> octal = take_coded_byte(field, 8, 3)) {
      text += *octal;
      continue;
    }
    const char letter = field[0];
    field.remove_prefix(1);
    const char plain = kLetters.contains(letter) ? kMeanings[kLetters.find(letter)] : letter;
    text += letter == 'x' ? take_coded_byte(field, 16, 2).value_or(plain) : plain;
  }
  return text.append(field);
}

class RowStatementReader {
 public:
  explicit RowStatementReader(std::string_view text) : text_(text) { move_to(0); }

  Result<DumpTarget> read_copy() {
    TRY(expect("copy"));
    DumpTarget target = TRY(read_target());
    for (const char* word : {"from", "stdin", ";"}) TRY(expect(word));
    return target;
  }

  Result<DumpInsert> read_insert() {
    for (const char* word : {"insert", "into"}) TRY(expect(word));
    DumpInsert insert{TRY(read_target())};
    if (accept("overriding")) {
      for (const char* word : {"system", "value"}) TRY(expect(word));
    }
    TRY(expect("values"));
    do {
      DumpInsert::Row& row = insert.rows.emplace_back(token_.offset);
      TRY(expect("("));
      do {
        if (token_.is("default")) add_once(insert.target.generated, row.values.size());
        row.values.push_back(TRY(read_value()));
      } while (accept(","));
      TRY(expect(")"));
    } while (accept(","));
    if (accept("on")) {
      for (const char* word : {"conflict", "do", "nothing"}) TRY(expect(word));
    }
    TRY(expect(";"));
    return insert;
  }

 private:
  void move_to(std::size_t offset) {
    token_ = next_token(text_, offset).value_or(SqlToken{.offset = text_.size()});
  }

  SqlToken take() {
    const SqlToken taken = token_;
    move_to(taken.end());
    return taken;
  }

  bool accept(std::string_view spelling) {
    if (!token_.is(spelling)) return false;
    take();
    return true;
  }

  Failure unexpected(std::string_view wanted) const {
    return invalid("pg_dump would write {} where this has `{}`", wanted, token_.text.substr(0, 40));
  }

  Result<> expect(std::string_view spelling) {
    if (!accept(spelling)) return unexpected(fmt::format("`{}`", to_upper(spelling)));
    return {};
  }

  Result<std::string> read_name() {
    if (token_.text.starts_with('"')) return without_quotes(take().text);
    if (token_.kind != SqlToken::Kind::kWord) return unexpected("a name");
    return to_lower(take().text);
  }

  Result<DumpTarget> read_target() {
    DumpTarget target{TRY(read_name())};
    if (accept(".")) target.table = qualified_name(target.table, TRY(read_name()));
    if (!accept("(")) return target;
    do {
      target.columns.push_back(TRY(read_name()));
    } while (accept(","));
    TRY(expect(")"));
    return target;
  }

  Result<std::optional<std::string>> read_value() {
    if (accept("null") || accept("default")) return std::nullopt;
    // A string of bits has a B before it.
    if (accept("b") || token_.text.starts_with('\'')) {
      if (!token_.text.starts_with('\'')) return unexpected("a string");
      return without_quotes(take().text);
    }
    if (token_.is("true") || token_.is("false")) return to_lower(take().text);
    const std::string_view rest = text_.substr(token_.offset);
    const std::string_view number = rest.substr(0, rest.find_first_not_of("0123456789+-.eE"));
    if (number.find_first_of("0123456789") == std::string_view::npos) return unexpected("a constant");
    move_to(token_.offset + number.size());
    return std::string(number);
  }

  std::string_view text_;
  SqlToken token_;  ///< The next. Its text is empty at the end.
};

}  // namespace

Result<DumpTarget> read_copy_target(std::string_view statement) {
  return RowStatementReader(statement).read_copy();
}

DumpValues read_copy_row(std::string_view line) {
  DumpValues values;
  for (std::size_t start = 0; start <= line.size();) {
    const std::string_view field = line.substr(start, line.find('\t', start) - start);
    values.push_back(field == "\\N" ? std::nullopt : std::optional(without_escapes(field)));
    start += field.size() + 1;
  }
  return values;
}

Result<DumpInsert> read_insert(std::string_view statement) {
  return RowStatementReader(statement).read_insert();
}

}  // namespace sibila::design
