#pragma once

#include "fuzz/targets/target.h"
#include "store/store.h"

/// What the targets for the store's formats share.
namespace sibila::fuzz {

/// Of a store with no threads, whose pages are so small that a few rows have a deep tree.
store::Options small_store_options(bool creates);

/// Short ones, with every kind of change.
std::vector<store::Batch> sample_batches();

/// Reads every table in both directions, and its deletions. Gives the keys of what is live.
Result<std::vector<Bytes>> read_all_tables(store::Snapshot snapshot);

}  // namespace sibila::fuzz
