#pragma once

#include "base/clock.h"
#include "disk/folder.h"
#include "store/options.h"

/// What older releases stored. A folder of format 1 holds a RocksDB database, and nothing else here needs
/// that library.
namespace sibila::upgrade {

/// Brings a folder of format 1 to the current format, and logs its progress. It builds a new store beside the
/// old one, compares the two, and only then deletes the old one. Until then the old files do not change, so
/// after a failure or a crash it can be run again, and so can the older release.
Result<> upgrade_folder(disk::Folder& folder, Clock& clock, const store::Options& options);

}  // namespace sibila::upgrade
