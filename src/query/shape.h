#pragma once

#include "query/planner.h"

/// A statement's shape is its text without its values, so that it may be logged and shown.
namespace sibila::query {

/// Empty if the statement neither reads nor writes rows.
std::string shape_of(const Planned& planned);

std::string batch_shape(std::span<const schema::TablePtr> tables);

}  // namespace sibila::query
