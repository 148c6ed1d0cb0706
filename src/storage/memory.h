#pragma once

#include <memory>

#include "storage/storage.h"

namespace sibila::storage {

class MemoryStorage : public Storage {
 public:
  /// As a power cut: forgets what was written since the last sync(). No view may be open.
  virtual void lose_unsynced() = 0;
};

std::unique_ptr<MemoryStorage> open_memory(Merge merge);

}  // namespace sibila::storage
