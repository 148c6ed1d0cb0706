#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <sys/mman.h>

namespace sibila::storage {

/// Memory that is handed out in small pieces and freed all at once. It asks the system for huge pages, since
/// a walk over many small nodes otherwise spends much of its time translating their addresses.
class HugePages {
 public:
  static constexpr std::size_t kPageSize = 2 << 20;
  static constexpr std::size_t kLargestPiece = kPageSize / 64;

  /// `size` is at most kLargestPiece. The piece is aligned as a pointer is.
  char* take(std::size_t size) {
    size = (size + alignof(void*) - 1) / alignof(void*) * alignof(void*);
    if (pages_.empty() || used_ + size > kPageSize) add_page();
    return pages_.back()->bytes.data() + std::exchange(used_, used_ + size);
  }

  std::size_t size() const { return pages_.size() * kPageSize; }

 private:
  struct alignas(kPageSize) Page {
    std::array<char, kPageSize> bytes;
  };

  void add_page() {
    pages_.push_back(std::make_unique_for_overwrite<Page>());
    used_ = 0;
#ifdef MADV_HUGEPAGE
    madvise(pages_.back().get(), kPageSize, MADV_HUGEPAGE);  // Only advice: small pages serve too.
#endif
  }

  std::vector<std::unique_ptr<Page>> pages_;
  std::size_t used_ = 0;
};

}  // namespace sibila::storage
