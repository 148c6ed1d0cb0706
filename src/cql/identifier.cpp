#include "cql/identifier.h"

#include <algorithm>

#include "base/text.h"

namespace sibila::cql {
namespace {

bool is_lower_case_word(std::string_view name) {
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto may_follow = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; };
  return !name.empty() && is_letter(name.front()) && std::ranges::all_of(name, may_follow);
}

}  // namespace

std::string quote_if_needed(std::string_view name) {
  const bool bare = is_lower_case_word(name) && !is_reserved(find_keyword(name));
  return bare ? std::string(name) : quote(name, '"');
}

std::string quote_type_if_needed(std::string_view name) {
  const bool bare = is_lower_case_word(name) && may_name_type(find_keyword(name)) && !is_future_type(name);
  return bare ? std::string(name) : quote(name, '"');
}

}  // namespace sibila::cql
