#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/result.h"
#include "types/type.h"

/// Values to and from Cassandra's JSON. Numbers never pass through a double on the way.
namespace sibila::types {

/// Deeper documents are refused.
inline constexpr int kMaxJsonDepth = 256;

/// Appends a valid value as SELECT JSON and to_json() print it.
void append_json(std::string& out, const Type& type, std::optional<BytesView> value);

/// Appends `text` as a JSON string, quotes included.
void append_json_string(std::string& out, std::string_view text);

struct JsonContext {
  /// For the timestamp "now".
  const Clock& clock = system_clock();
  /// Puts a refusal in the caller's words. As in Cassandra, that of a duration keeps its own.
  std::function<Failure(const std::string& message)> reword;
};

/// The valid, normalized value that a document spells; nothing for JSON's null. Strings are read by
/// parse_constant(). Refusals are kInvalid.
Result<std::optional<Bytes>> from_json(const Type& type, std::string_view document,
                                       const JsonContext& context = {});

struct JsonMember {
  std::string key;   ///< Unescaped, but otherwise as written: see json_key_to_name().
  std::string json;  ///< A document for from_json().
};

/// The members of an INSERT JSON document, in order; of two with one key, the later value stays.
/// Refusals are kInvalid, in the words that Cassandra has for INSERT JSON.
Result<std::vector<JsonMember>> split_json_object(std::string_view document);

/// The column or field that a key names: lower case, unless the key is itself in double quotes.
std::string json_key_to_name(std::string_view key);
std::string name_to_json_key(std::string_view name);

}  // namespace sibila::types
