#pragma once

#include <map>
#include <string>

#include "types/json_tree.h"

// Many libraries write a parameter as :name, which PostgreSQL's parser does not know.
namespace sibila::design {

/// By their offsets in a statement.
using ParameterNames = std::map<std::size_t, std::string>;

/// In a query or a write, puts $1 in the place of each, so that no offset changes.
ParameterNames mask_named_parameters(std::string& statement);

/// Gives each of those in the statement's tree the member "parameter", which is its name.
void restore_names(types::JsonTree& tree, const ParameterNames& names);

}  // namespace sibila::design
