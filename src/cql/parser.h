#pragma once

#include <string_view>

#include "base/result.h"
#include "cql/statement.h"

namespace sibila::cql {

/// How many levels terms and types may have below the outermost. Brackets, operators and selections each
/// make one, so code that walks a tree may recurse.
inline constexpr int kMaxNesting = 200;

/// Reads one statement of Cassandra 5.0's grammar, and any semicolons after it, in linear time.
/// A syntax error opens with "line L:C", and shows the line, a caret and what was expected.
Result<Parsed> parse(std::string_view text);

/// Reads what to_cql() makes of a view's query.
Result<ViewQuery> parse_view_query(std::string_view text);

/// Reads a type alone, such as `map<text, frozen<address>>`.
Result<TypeName> parse_type(std::string_view text);

}  // namespace sibila::cql
