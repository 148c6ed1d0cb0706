#pragma once

#include "cluster/changes/stream.h"
#include "cluster/context.h"

/// A member's two sides of the exchange that stream.h draws.
namespace sibila::cluster {

/// Serves CHANGES and CHANGES_SEEN.
void serve_changes(Context& context);

/// `page` must last until it ends.
Async<> gather_changes(Context& context, ChangeRequest request, ChangePage& page);

/// As ChangeLog::await_end().
Async<replica::Offset> await_end_of_logs(Context& context);

}  // namespace sibila::cluster
