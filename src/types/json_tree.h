#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace sibila::types {

/// A JSON document whose numbers are still text, so that no digit is lost.
struct JsonTree {
  enum class Kind { kNull, kBoolean, kInteger, kFloat, kString, kArray, kObject };

  Kind kind = Kind::kNull;
  std::string text;  ///< Of a scalar; a string's is unescaped.
  std::string key;   ///< Of a member of an object.
  std::vector<JsonTree> children;
};

/// The error's message is the bare cause.
Result<JsonTree> parse_json_tree(std::string_view document);
std::string to_json(const JsonTree& tree);

}  // namespace sibila::types
