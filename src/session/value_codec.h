#pragma once

#include "base/result.h"
#include "sibila/value.h"
#include "types/type.h"

namespace sibila::session {

/// Appends the value with its length, as a request and a collection frame it.
Result<> append_encoded(Bytes& out, const types::Type& type, const Value& value);

/// `bytes` need not be valid.
Result<Value> decode_value(const types::Type& type, std::optional<BytesView> bytes);

/// "text", "an integer": for messages.
std::string_view kind_name(const Value::Variant& value);

}  // namespace sibila::session
