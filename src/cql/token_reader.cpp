#include "cql/token_reader.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "cql/odd_character.h"
#include "cql/parser.h"
#include "cql/secrets.h"

namespace sibila::cql {
namespace {

/// Bytes of the line shown on each side of the fault.
constexpr std::size_t kContext = 60;

bool continues_character(char byte) {
  return (byte & 0xC0) == 0x80;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::string_view head_of_line(std::string_view text) {
  std::size_t size = std::min({text.size(), text.find_first_of("\r\n"), kContext});
  while (size > 0 && size < text.size() && continues_character(text[size])) --size;
  return text.substr(0, size);
}

std::string_view tail_of(std::string_view text) {
  if (text.size() > kContext) text.remove_prefix(text.size() - kContext);
  while (!text.empty() && continues_character(text.front())) text.remove_prefix(1);
  return text;
}

std::string list_choices(const std::vector<std::string_view>& tried) {
  std::vector<std::string> choices;
  for (const std::string_view choice : tried) {
    std::string shown = std::isalpha(choice.front()) != 0 ? std::string(choice) : quote(choice, '\'');
    if (std::ranges::find(choices, shown) == choices.end()) choices.push_back(std::move(shown));
  }
  if (choices.size() == 1) return choices.front();
  return join(std::span(choices).first(choices.size() - 1)) + " or " + choices.back();
}

std::string describe_fault(const Token& token, const std::vector<std::string_view>& tried) {
  const std::string_view shown = token.kind == Token::Kind::kEnd ? "<EOF>" : head_of_line(token.text);
  if (token.kind == Token::Kind::kUnclosed) return fmt::format("{} is never closed", shown);
  std::string fault =
      fmt::format("{} input '{}', expecting {}",
                  tried.size() == 1 ? "mismatched" : "no viable alternative at", shown, list_choices(tried));
  if (is_reserved(token.keyword) && tried.back().ends_with(" name")) {
    fault += fmt::format(" ({} is reserved: as a name, write \"{}\")", shown, to_lower(shown));
  }
  return fault;
}

/// Names the odd character that is likely to have caused a fault at `token`, if there is one. It may have cut
/// a word short, and then comes next; or failed to close a string, which then ran on.
std::string note_on_odd_character(const Token& previous, const Token& token, const Token& next,
                                  bool may_hold_password) {
  std::optional<OddCharacter> odd = stray_character(token);
  if (!odd) odd = false_closing_quote(token.kind == Token::Kind::kUnclosed ? token : previous);
  if (!odd) odd = stray_character(next);
  if (!odd || (may_hold_password && odd->is_letter_or_digit)) return {};
  return fmt::format("found {} ({}): ", odd->name, odd->advice);
}

}  // namespace

Token TokenReader::peek(std::size_t ahead) {
  if (error_) return {};
  while (ahead_.size() <= ahead) ahead_.push_back(lexer_.next());
  return ahead_[ahead];
}

Token TokenReader::take() {
  const Token token = peek();
  if (!error_) ahead_.pop_front();
  tried_.clear();
  previous_ = token;
  return token;
}

bool TokenReader::accept(Keyword word) {
  if (peek().is(word)) {
    take();
    return true;
  }
  tried_.push_back(spelling(word));
  return false;
}

bool TokenReader::accept(std::string_view symbol) {
  if (peek().is(symbol)) {
    take();
    return true;
  }
  tried_.push_back(symbol);
  return false;
}

bool TokenReader::at_name(std::size_t ahead) {
  const Token token = peek(ahead);
  if (token.kind == Token::Kind::kQuotedName) return token.text.size() > 2;
  return token.kind == Token::Kind::kWord && !is_reserved(token.keyword);
}

std::string TokenReader::name(std::string_view what) {
  if (!at_name()) {
    fail_expecting(what);
    return {};
  }
  const Token token = take();
  return token.kind == Token::Kind::kWord ? to_lower(token.text) : token.unquoted();
}

QualifiedName TokenReader::qualified_name(std::string_view what) {
  if (peek().is("?")) fail(ErrorCode::kSyntax, "Bind variables cannot be used for table names");
  std::string first = name(what);
  if (!peek().is(".")) return {.name = std::move(first)};
  take();
  return {.keyspace = std::move(first), .name = name(what)};
}

std::string TokenReader::string_literal() {
  if (peek().kind == Token::Kind::kString) return take().unquoted();
  fail_expecting("a string");
  return {};
}

std::size_t TokenReader::add_marker(std::optional<std::string> name) {
  markers_.push_back(std::move(name));
  return markers_.size() - 1;
}

void TokenReader::fail_expecting(std::string_view what) {
  if (error_) return;
  if (!what.empty()) tried_.push_back(what);
  const Token token = peek();
  const auto offset = static_cast<std::size_t>(token.text.data() - text_.data());
  const std::string_view before = text_.substr(0, offset);
  const std::string_view line_so_far = before.substr(before.rfind('\n') + 1);
  const bool is_secret = may_hold_secret(text_);
  const std::string opening =
      fmt::format("line {}:{} {}", std::ranges::count(before, '\n') + 1, count_characters(line_so_far),
                  note_on_odd_character(previous_, token, peek(1), is_secret));
  if (is_secret) {
    return fail(ErrorCode::kSyntax,
                fmt::format("{}expecting {} (the statement is not quoted, as it may hold a password)",
                            opening, list_choices(tried_)));
  }
  std::string shown(tail_of(line_so_far));
  std::ranges::replace(shown, '\t', ' ');
  fail(ErrorCode::kSyntax,
       fmt::format("{}{}\n{}{}\n{}^", opening, describe_fault(token, tried_), shown,
                   head_of_line(text_.substr(offset)), std::string(count_characters(shown), ' ')));
}

void TokenReader::fail(ErrorCode code, std::string message) {
  if (!error_) error_ = Error{.code = code, .message = std::move(message)};
}

void TokenReader::fail_too_deep() {
  fail(ErrorCode::kSyntax, fmt::format("The statement is nested more than {} levels deep", kMaxNesting));
}

void TokenReader::lacks(std::string_view feature) {
  if (lacking_.empty()) lacking_ = feature;
}

TokenReader::Level::Level(TokenReader& reader) : reader_(reader) {
  if (reader_.depth_++ > kMaxNesting) reader_.fail_too_deep();
}

}  // namespace sibila::cql
