#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include <rocksdb/db.h>
#include <rocksdb/env.h>

#include "base/result.h"

/// RocksDB takes a log or a manifest that ends early for one that a power cut tore, and a log that is gone
/// for one that never was. It then opens without what they held, and deletes the table files that it no
/// longer knows. So each of them has a receipt beside it, NAME.synced, which lists the lengths at which it
/// was synced.
///
/// A receipt may lag, but never claims too much, wherever the power goes:
/// - it is made after its file's name is on disk;
/// - a length is added after the sync, and need not be synced itself;
/// - its removal is on disk before its file is deleted.
/// So a file that is missing, or is shorter than its receipt says, has been damaged.
namespace sibila::storage {

/// `base`, with receipts kept for the files that are written through it.
std::unique_ptr<rocksdb::Env> with_receipts(const rocksdb::Env& base);

/// Fails, naming the file and changing nothing, unless the store that has been used still has all that it
/// synced. With `salvages` it gives up what a log has lost. Release 0.1.0 kept no receipts: of its stores,
/// this notices only that all logs are gone, or that the manifest has lost a flush.
Result<> check_store(const rocksdb::DBOptions& options,
                     const std::vector<rocksdb::ColumnFamilyDescriptor>& families,
                     const std::filesystem::path& store, bool salvages);

Failure damaged_log(const std::filesystem::path& log, std::string_view damage);

}  // namespace sibila::storage
