#pragma once

#include <array>
#include <deque>
#include <mutex>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "base/brief_mutex.h"
#include "store/segment/page.h"

namespace sibila::store {

/// Pages that were read lately, index pages and their filters too, within a budget. Safe to share between
/// threads.
///
/// Pages leave in the order in which they came, but one that has been found since then goes round again. So a
/// hit moves nothing, and the index outlasts the pages that are read once.
class PageCache {
 public:
  struct Address {
    std::uint64_t segment = 0;
    std::uint64_t offset = 0;

    bool operator==(const Address&) const = default;
  };

  explicit PageCache(std::size_t bytes) : bytes_in_shard_(bytes / kShards) {}

  /// Pages leave at once if they must.
  void resize(std::size_t bytes);

  /// Null if it is absent.
  PagePtr find(Address address);
  void insert(Address address, PagePtr page);
  std::size_t bytes() const;

 private:
  static constexpr std::size_t kShards = 32;
  static constexpr int kMostRounds = 3;

  struct Hash {
    std::size_t operator()(const Address& address) const noexcept;
  };
  struct Cached {
    PagePtr page;
    int rounds_left = 0;
  };

  struct alignas(64) Shard {
    mutable BriefMutex mutex;
    boost::unordered_flat_map<Address, Cached, Hash> pages;
    std::deque<Address> queue;
    std::size_t bytes = 0;
  };

  Shard& shard_of(Address address) { return shards_[(Hash()(address) >> 32) % kShards]; }
  /// Pages that are to be freed once their shard's lock has been let go.
  using Evicted = boost::container::small_vector<PagePtr, 4>;
  static void shrink(Shard& shard, std::size_t most_bytes, Evicted& evicted);

  std::atomic<std::size_t> bytes_in_shard_;
  std::array<Shard, kShards> shards_;
};

}  // namespace sibila::store
