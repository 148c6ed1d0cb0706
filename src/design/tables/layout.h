#pragma once

#include "design/model/table.h"

namespace sibila::design {

/// One table, still nameless, with the columns of all the `queries`, which have the same rows. The first
/// gives its partition and `leader` its clustering. Whether that serves the others is for the caller to ask.
Table lay_out(const std::vector<const Query*>& queries, const Query& leader, const Limits& limits);

}  // namespace sibila::design
