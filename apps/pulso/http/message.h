#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sibila/result.h"

namespace pulso::http {

/// Headers, or the fields of a query or a form. Names match in any letter case.
struct Fields {
  std::vector<std::pair<std::string, std::string>> pairs;

  /// The first value of that name.
  std::optional<std::string_view> find(std::string_view name) const;
};

struct Request {
  std::string method;
  /// Starts with '/'. It may hold a key, so it never goes into a log.
  std::string path;
  Fields query;
  Fields headers;
  std::string body;
};

struct Response {
  int status = 200;
  std::string content_type;
  std::string body;
  Fields headers;
  /// If there is one, the body goes on with what it returns, until that is empty. It may block. After an
  /// error the connection is cut, so that the client does not take a part of the body for all of it.
  std::function<sibila::Result<std::string>()> next_part;
};

/// `a=1&b=2`, as in a query or a form's body.
Fields parse_form(std::string_view text);
/// `text` as a value in one.
std::string escape(std::string_view text);
/// The finite number that a field's value spells.
std::optional<double> parse_decimal(std::string_view text);

}  // namespace pulso::http
