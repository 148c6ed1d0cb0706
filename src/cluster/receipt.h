#pragma once

#include "ring/token.h"
#include "schema/table.h"

namespace sibila::cluster {

/// Tells the replicas that hold a note (see replica/notes.h) that they need not act on it.
struct Receipt {
  std::uint64_t id = 0;
  schema::Generation table = 0;
  ring::Token token = 0;
  /// If not, the sender is still at it, and will say so again.
  bool is_done = false;
};

}  // namespace sibila::cluster
