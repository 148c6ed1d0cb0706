#pragma once

#include "model/mutation.h"
#include "views/plans.h"

namespace sibila::views {

/// Refuses a value that is too long for the key of a view, which would have to leave its row out.
Result<> check_fit(model::Mutations mutations, const Plans& plans);

}  // namespace sibila::views
