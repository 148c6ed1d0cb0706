#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "base/text.h"

namespace sibila::tools::files {

/// The pieces of CQL literals and of JSON, which share their brackets, commas and colons. Spaces between
/// pieces are skipped.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(trim(text)) {}

  bool at_end() const { return rest_.empty(); }
  bool is_at(std::string_view characters) const { return !at_end() && characters.contains(rest_[0]); }
  bool take(char mark);
  Result<> expect(char mark);
  Failure unexpected(std::string_view wanted) const;

  /// At a quote: a string of CQL in single ones, or of JSON in double ones.
  Result<std::string> take_string();
  /// Up to a comma, a closing bracket, or `stop`. It may be empty.
  std::string_view take_bare(std::string_view stop = ",");
  /// At an opening bracket: the text up to and with the one that closes it.
  Result<std::string_view> take_brackets();

  /// At an opening bracket: calls `take_item` for what stands between the commas, and passes the closing one.
  template <typename TakeItem>
  Result<> take_items(TakeItem take_item) {
    const char closing = closing_of(rest_[0]);
    advance(1);
    if (take(closing)) return {};
    do TRY(take_item());
    while (take(','));
    return expect(closing);
  }

 private:
  static char closing_of(char opening) { return opening == '(' ? ')' : opening == '[' ? ']' : '}'; }

  std::string_view advance(std::size_t size);
  Result<std::string_view> take_quoted();

  std::string_view rest_;
};

}  // namespace sibila::tools::files
