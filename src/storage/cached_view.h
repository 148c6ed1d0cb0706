#pragma once

#include "storage/run_cache.h"

namespace sibila::storage {

/// Shows what `snapshot` does, from the cache where it can. `epoch` was read before the snapshot was taken.
std::unique_ptr<View> cached_view(std::unique_ptr<View> snapshot, RunCache& cache, RunCache::Epoch epoch);

}  // namespace sibila::storage
