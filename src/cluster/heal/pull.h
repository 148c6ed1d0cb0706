#pragma once

#include "cluster/context.h"

/// Bringing one replica up to another. It serves repair and the moving of ranges alike, and since only what
/// differs travels, one that is cut short resumes by being run again.
namespace sibila::cluster {

void serve_comparisons(Context& context);

/// Merges into this node all that `source` holds of `keys`. It compares hashes of ever smaller stretches,
/// down to a few rows. With `is_gentle` it rests three times as long as it works. What it writes is not yet
/// synced. It advances `keys.lower` over what is done, so that after a failure the rest is left.
Async<> pull(Context& context, const View& view, const Member& source, const schema::Table& table,
             replica::KeyRange& keys, bool is_gentle);

}  // namespace sibila::cluster
