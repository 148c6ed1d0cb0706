#pragma once

#include <memory>

#include <rocksdb/memtablerep.h>

namespace sibila::storage {

/// Memtables that are a list of prefixes, each with a list of its keys. A prefix in use is found by its hash,
/// so a write or a lookup searches one partition, where RocksDB's own searches them all. For one writer at a
/// time.
std::shared_ptr<rocksdb::MemTableRepFactory> prefix_memtables();

}  // namespace sibila::storage
