#pragma once

#include "design/design.h"

namespace sibila::design {

/// The CQL that turns an earlier design into this one. No statement in it loses data: a view may be dropped,
/// since it can be built again, but the dropping of a table or a column is left in a comment.
struct Migration {
  std::string cql;
  Names warnings;  ///< What is left for the user to do, a sentence each. The CQL has them as comments.
};

/// `earlier` is the designer's output, as CQL or as JSON. It fails if a table cannot be changed in place.
Result<Migration> plan_migration(const InputFile& earlier, const Design& design);

}  // namespace sibila::design
