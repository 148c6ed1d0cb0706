#include "tools/files/scanner.h"

#include "tools/files/table.h"
#include "types/json_tree.h"

namespace sibila::tools::files {

std::string_view Scanner::advance(std::size_t size) {
  const std::string_view passed = rest_.substr(0, size);
  rest_ = trim(rest_.substr(size));
  return passed;
}

bool Scanner::take(char mark) {
  const bool found = rest_.starts_with(mark);
  if (found) advance(1);
  return found;
}

Result<> Scanner::expect(char mark) {
  if (take(mark)) return {};
  return unexpected({&mark, 1});
}

Failure Scanner::unexpected(std::string_view wanted) const {
  return invalid("expected {} at {}", wanted, at_end() ? "the end" : excerpt(rest_));
}

Result<std::string_view> Scanner::take_quoted() {
  const char mark = rest_[0];
  for (std::size_t at = 1; at < rest_.size(); ++at) {
    if (mark == '"' ? rest_[at] == '\\' : rest_.substr(at, 2) == "''") {
      ++at;
    } else if (rest_[at] == mark) {
      return advance(at + 1);
    }
  }
  return invalid("the quote at {} is never closed", excerpt(rest_));
}

Result<std::string> Scanner::take_string() {
  const std::string_view quoted = TRY(take_quoted());
  const std::string_view inside = quoted.substr(1, quoted.size() - 2);
  if (!inside.contains(quoted[0] == '"' ? '\\' : '\'')) return std::string(inside);
  if (quoted[0] == '"') {
    Result<types::JsonTree> decoded = types::parse_json_tree(quoted);
    if (!decoded) return invalid("{} is no string of JSON: {}", excerpt(quoted), decoded.error().message);
    return std::move(decoded->text);
  }
  std::string text;
  for (std::size_t at = 0; at < inside.size(); at += inside[at] == '\'' ? 2 : 1) text += inside[at];
  return text;
}

std::string_view Scanner::take_bare(std::string_view stop) {
  const std::string_view item = rest_.substr(0, rest_.find_first_of(",)]}"));
  return trim(advance(std::min(item.find(stop), item.size())));
}

Result<std::string_view> Scanner::take_brackets() {
  const char* start = rest_.data();
  std::string closers;
  while (!at_end()) {
    if (is_at("\"'")) {
      TRY(take_quoted());
    } else if (is_at("([{")) {
      closers += closing_of(advance(1)[0]);
    } else if (is_at(")]}")) {
      const char* end = rest_.data() + 1;
      TRY(expect(closers.back()));
      closers.pop_back();
      if (closers.empty()) return std::string_view(start, end);
    } else {
      advance(1);
    }
  }
  return unexpected({&closers.back(), 1});
}

}  // namespace sibila::tools::files
