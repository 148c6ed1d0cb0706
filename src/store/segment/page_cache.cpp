#include "store/segment/page_cache.h"

namespace sibila::store {

std::size_t PageCache::Hash::operator()(const Address& address) const noexcept {
  constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
  return (address.segment * kOdd ^ address.offset) * kOdd;
}

PagePtr PageCache::find(Address address) {
  Shard& shard = shard_of(address);
  const std::lock_guard lock(shard.mutex);
  const auto found = shard.by_address.find(address);
  if (found == shard.by_address.end()) return nullptr;
  shard.by_last_use.splice(shard.by_last_use.end(), shard.by_last_use, found->second);
  return found->second->second;
}

void PageCache::insert(Address address, PagePtr page) {
  if (page->memory() > bytes_in_shard_) return;
  Pages evicted;  // They are freed after the lock is let go.
  Shard& shard = shard_of(address);
  const std::lock_guard lock(shard.mutex);
  const auto [entry, is_new] = shard.by_address.try_emplace(address);
  if (!is_new) return;
  shard.bytes += page->memory();
  entry->second = shard.by_last_use.emplace(shard.by_last_use.end(), address, std::move(page));
  while (shard.bytes > bytes_in_shard_) {
    evicted.splice(evicted.end(), shard.by_last_use, shard.by_last_use.begin());
    shard.bytes -= evicted.back().second->memory();
    shard.by_address.erase(evicted.back().first);
  }
}

std::size_t PageCache::bytes() const {
  std::size_t total = 0;
  for (const Shard& shard : shards_) {
    const std::lock_guard lock(shard.mutex);
    total += shard.bytes;
  }
  return total;
}

}  // namespace sibila::store
