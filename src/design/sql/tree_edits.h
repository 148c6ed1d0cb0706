#pragma once

#include "design/sql/node.h"

// Makes and changes parts of libpg_query's syntax tree.
namespace sibila::design {

using Tree = types::JsonTree;
using Trees = std::vector<Tree>;

Tree text_tree(std::string text);
Tree list_tree(Trees items);
Tree object_tree(std::initializer_list<std::pair<const char*, Tree>> members);
/// A node of that type, with those fields.
Tree node_tree(const char* type, std::initializer_list<std::pair<const char*, Tree>> fields);

/// Adds the member of an object, or replaces it.
void set_member(Tree& object, const std::string& key, Tree value);
void remove_member(Tree& object, const std::string& key);

/// The fields of a script's one statement.
Tree& statement_fields(Tree& script);

}  // namespace sibila::design
