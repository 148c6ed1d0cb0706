#pragma once

#include <map>
#include <optional>

#include "design/sql/node.h"

// What an expression of SQL is, as far as its tree tells without the schema.

namespace sibila::design {

struct Comparison {
  std::string mirrored;
  std::string opposite;
};

/// By their signs.
const std::map<std::string, Comparison>& comparisons();

Node without_casts(Node node);

/// $1, or a name that sqlc's ways give: @name, sqlc.arg(name) and sqlc.slice(name).
std::optional<std::string> parameter_name(Node node);

/// The items of a list, an array or a row; or the node alone.
std::vector<Node> members_of(Node node);

bool mentions_column(Node node);
bool mentions_subquery(Node node);
bool is_literal(Node node);
bool is_call(Node node, std::string_view name, std::size_t arguments);
/// now(), and its other spellings.
bool is_the_present(Node value);

}  // namespace sibila::design
