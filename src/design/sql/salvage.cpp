#include "design/sql/salvage.h"

#include <array>
#include <span>
#include <utility>

#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/schema_reader.h"
#include "design/sql/tokens.h"

namespace sibila::design {
namespace {

/// Takes tokens from the front of a statement.
class Opening {
 public:
  explicit Opening(std::string_view text) : text_(text) {}

  std::size_t offset() const { return offset_; }

  bool accept(std::string_view spelling) {
    const std::optional<SqlToken> token = next_token(text_, offset_);
    if (!token || !token->is(spelling)) return false;
    offset_ = token->end();
    return true;
  }

  /// Takes all as far as the name, if the statement creates or alters a table or a view.
  std::optional<std::string> table() {
    is_create_ = accept("create");
    if (!is_create_ && !accept("alter")) return std::nullopt;
    for (const char* word : {"or", "replace", "temp", "temporary", "unlogged", "materialized"}) accept(word);
    if (!accept("table") && !accept("view")) return std::nullopt;
    return relation();
  }

  /// Where `table` has found none: the one after ON, if what is created bears on its writes.
  std::optional<std::string> constrained_table() {
    if (!is_create_ || !(accept("unique") || accept("trigger") || accept("constraint") || accept("policy")))
      return std::nullopt;
    while (const std::optional<SqlToken> token = next_token(text_, offset_)) {
      offset_ = token->end();
      if (token->is("on")) return relation();
    }
    return std::nullopt;
  }

  bool is_create() const { return is_create_; }

 private:
  std::string relation() {
    for (const char* word : {"if", "not", "exists", "only"}) accept(word);
    const std::string first = name();
    return accept(".") ? qualified_name(first, name()) : first;
  }

  std::string name() {
    const std::optional<SqlToken> token = next_token(text_, offset_);
    if (!token) return "";
    offset_ = token->end();
    const std::string_view spelling = token->text;
    return spelling.starts_with('"') ? std::string(spelling.substr(1, spelling.size() - 2))
                                     : to_lower(spelling);
  }

  std::string_view text_;
  std::size_t offset_ = 0;
  bool is_create_ = false;
};

bool opens_constraint(const SqlToken& token) {
  constexpr std::array kWords{"check",  "generated", "default", "references", "not",    "primary",
                              "unique", "foreign",   "exclude", "constraint", "collate"};
  return std::ranges::any_of(kWords, [&](const char* word) { return token.is(word); });
}

/// A column or a constraint of a CREATE TABLE, or a command of an ALTER TABLE.
struct ListItem {
  std::size_t begin = 0;
  std::size_t end = 0;                   ///< Where the comma or the parenthesis after it is.
  std::vector<std::size_t> constraints;  ///< Where each begins.
};

std::vector<ListItem> list_items(std::string_view text) {
  Opening opening(text);
  if (!opening.table() || (opening.is_create() && !opening.accept("("))) return {};
  std::vector<ListItem> items{{opening.offset(), text.size()}};
  int depth = 0;
  bool is_named =
      false;  // Whether the constraint at hand has begun with CONSTRAINT, and not yet said its kind.
  for (auto token = next_token(text, opening.offset()); token; token = next_token(text, token->end())) {
    depth += token->is("(") || token->is("[") ? 1 : token->is(")") || token->is("]") ? -1 : 0;
    if (depth > 0) continue;
    if (depth < 0 || token->is(",")) {
      items.back().end = token->offset;
      if (depth < 0) break;
      items.push_back({token->end(), text.size()});
    } else if (opens_constraint(*token) && !std::exchange(is_named, token->is("constraint"))) {
      items.back().constraints.push_back(token->offset);
    }
  }
  return items;
}

}  // namespace

void blank(std::string& text, std::size_t begin, std::size_t end) {
  std::ranges::replace_if(std::span(text).subspan(begin, end - begin), [](char c) { return c != '\n'; }, ' ');
}

std::optional<std::string> defined_table(std::string_view statement) {
  Opening opening(statement);
  const std::optional<std::string> table = opening.table();
  return table ? table : opening.constrained_table();
}

std::optional<std::string> blank_clause(std::string& statement, std::size_t offset) {
  const std::vector<ListItem> items = list_items(statement);
  const auto item = std::ranges::find_if(
      items, [&](const ListItem& one) { return one.begin <= offset && offset <= one.end; });
  if (item == items.end()) return std::nullopt;

  // A clause that is cut short has its error at the word after it, so the one to blame begins before that.
  const auto next = std::ranges::lower_bound(item->constraints, offset);
  const bool is_in_constraint = next != item->constraints.begin();
  std::size_t begin = is_in_constraint ? *(next - 1) : offset;
  std::size_t end = next == item->constraints.end() ? item->end : *next;
  const bool is_whole_item = begin == end || trim(statement.substr(item->begin, begin - item->begin)).empty();
  if (is_whole_item) {
    begin = item->begin;
    end = item->end;
  }
  const std::string clause(trim(statement.substr(begin, end - begin)));
  if (is_whole_item && items.size() == 1) return std::nullopt;
  // An item takes one of the commas beside it along.
  if (is_whole_item && item == items.begin()) ++end;
  if (is_whole_item && item != items.begin()) --begin;
  blank(statement, begin, end);
  return clause;
}

}  // namespace sibila::design
