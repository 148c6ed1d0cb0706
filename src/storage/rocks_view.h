#pragma once

#include "storage/gap_keeper.h"

namespace sibila::storage {

/// What Storage::snapshot() and Storage::latest() give. Their cursors add the markers that they pass to
/// `markers_passed`.
struct RocksViews {
  std::unique_ptr<View> snapshot();
  std::unique_ptr<View> latest();

  const RocksHandles& rocks;
  GapKeeper& gaps;
  std::atomic<std::uint64_t> markers_passed = 0;
};

}  // namespace sibila::storage
