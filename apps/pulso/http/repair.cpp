#include "http/repair.h"

#include <algorithm>

#include "base/text.h"

namespace pulso::http {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::size_t kVersionSize = std::string_view(" HTTP/1.1").size();

std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line.substr(0, line.find_last_not_of("\r ") + 1);
}

std::string_view without_leading_line_ends(std::string_view text) {
  return text.substr(std::min(text.size(), text.find_first_not_of("\r\n")));
}

bool ends_with_version(std::string_view line) {
  return line.ends_with(" HTTP/1.1") || line.ends_with(" HTTP/1.0");
}

std::string repair_target(std::string_view given) {
  if (given.starts_with("http://")) given.remove_prefix(std::min(given.size(), given.find('/', 7)));
  std::string target = given.starts_with('/') ? "" : "/";
  for (const char c : given) {
    if (c != '\r') target += c == ' ' ? std::string_view("%20") : std::string_view(&c, 1);
  }
  if (const std::size_t equals = target.find('='); equals < target.find('?')) {
    const std::string_view before = std::string_view(target).substr(0, equals);
    std::size_t start = std::min(before.find('&'), before.size());
    if (start == before.size()) start = before.rfind('/') + 1;
    for (const std::string_view first_field : {"ID", "id", "PASSKEY"}) {
      if (!before.contains('&') && before.ends_with(first_field)) start = equals - first_field.size();
    }
    target.insert(start, "?");
  }
  return target;
}

}  // namespace

std::optional<std::size_t> end_of_head(std::string_view received) {
  const std::size_t start = received.size() - without_leading_line_ends(received).size();
  for (std::size_t at = received.find('\n', start); at != kNone; at = received.find('\n', at + 1)) {
    const std::string_view rest = received.substr(at + 1);
    if (rest.starts_with('\n')) return at + 2;
    if (rest.starts_with("\r\n")) return at + 3;
  }
  return std::nullopt;
}

bool lacks_version(std::string_view received) {
  received = without_leading_line_ends(received);
  return received.ends_with('\n') && !ends_with_version(take_line(received)) &&
         !ends_with_version(take_line(received));
}

std::string repair_head(std::string_view head) {
  head = without_leading_line_ends(head);
  std::string line(take_line(head));
  if (std::string_view rest = head; !ends_with_version(line)) {
    const std::string_view second = take_line(rest);
    if (ends_with_version(second)) head = rest;
    line += ends_with_version(second) ? second : " HTTP/1.0";
  }
  const std::string_view start = std::string_view(line).substr(0, line.size() - kVersionSize);
  const std::string_view method = start.substr(0, start.find(' '));
  std::string repaired = std::string(method) + ' ' +
                         repair_target(sibila::trim(start.substr(method.size()))) +
                         line.substr(start.size()) + "\r\n";
  for (std::string_view header; !(header = take_line(head)).empty();) repaired.append(header).append("\r\n");
  return repaired + "\r\n";
}

}  // namespace pulso::http
