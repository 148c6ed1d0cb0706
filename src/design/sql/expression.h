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

/// $1, or else @name: for that, :name, sqlc.arg(name) and sqlc.slice(name).
std::optional<std::string> parameter_name(Node node);

/// The items of a list, an array or a row; or the node alone.
std::vector<Node> members_of(Node node);

/// The operands of an AND, at any depth; or the condition alone. There are none if it is absent.
std::vector<Node> conjunct_nodes(Node condition);

bool mentions_column(Node node);
bool mentions_subquery(Node node);
bool mentions_call(Node node);
/// Whether it calls a function that gives another value for each row, such as random().
bool mentions_chance(Node node);
/// Whether it is a call of an aggregate or of a window function, as far as its form and its name tell.
bool is_aggregate(Node node);
/// Outside its subqueries.
bool mentions_aggregate(Node node);
/// The last word of each reference to a column.
Names mentioned_columns(Node node);
/// The name that PostgreSQL gives an output with no alias.
std::string output_name(Node expression);
/// Of an item of a SELECT or of RETURNING: its alias, or else that.
std::string item_name(Node item);
/// Whether it is 'now', 'today' or the like, where that type is wanted.
bool is_moving_time(Node node, const std::string& type);
/// The outermost cast of a value that mentions no column, if it has one.
Node cast_of_given(Node value);
bool is_literal(Node node);
bool is_call(Node node, std::string_view name, std::size_t arguments);
/// now(), and its other spellings.
bool is_the_present(Node value);

}  // namespace sibila::design
