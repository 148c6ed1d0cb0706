#pragma once

#include <array>
#include <list>
#include <mutex>
#include <unordered_map>

#include "store/segment/page.h"

namespace sibila::store {

/// The pages that were read last, index pages and their filters too, within a budget. Safe to share between
/// threads.
class PageCache {
 public:
  struct Address {
    std::uint64_t segment = 0;
    std::uint64_t offset = 0;

    bool operator==(const Address&) const = default;
  };

  explicit PageCache(std::size_t bytes) : bytes_in_shard_(bytes / kShards) {}

  /// Null if it is absent.
  PagePtr find(Address address);
  void insert(Address address, PagePtr page);
  std::size_t bytes() const;

 private:
  static constexpr std::size_t kShards = 32;

  struct Hash {
    std::size_t operator()(const Address& address) const noexcept;
  };
  using Pages = std::list<std::pair<Address, PagePtr>>;

  struct alignas(64) Shard {
    mutable std::mutex mutex;
    Pages by_last_use;
    std::unordered_map<Address, Pages::iterator, Hash> by_address;
    std::size_t bytes = 0;
  };

  Shard& shard_of(Address address) { return shards_[(Hash()(address) >> 32) % kShards]; }

  const std::size_t bytes_in_shard_;
  std::array<Shard, kShards> shards_;
};

}  // namespace sibila::store
