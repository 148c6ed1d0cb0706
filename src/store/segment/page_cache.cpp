#include "store/segment/page_cache.h"

#include "base/prefetch.h"

namespace sibila::store {

std::size_t PageCache::Hash::operator()(const Address& address) const noexcept {
  constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
  return (address.segment * kOdd ^ address.offset) * kOdd;
}

PagePtr PageCache::find(Address address) {
  Shard& shard = shard_of(address);
  const std::lock_guard lock(shard.mutex);
  const auto found = shard.pages.find(address);
  if (found == shard.pages.end()) return nullptr;
  Cached& cached = found->second;
  // The copy below waits for the page's count of references, so the rest of the page is fetched meanwhile.
  prefetch_bytes(cached.page.get(), sizeof(Page));
  cached.rounds_left = std::min(cached.rounds_left + 1, kMostRounds);
  return cached.page;
}

void PageCache::shrink(Shard& shard, std::size_t most_bytes, Evicted& evicted) {
  while (shard.bytes > most_bytes) {
    const auto oldest = shard.pages.find(shard.queue.front());
    shard.queue.pop_front();
    if (oldest->second.rounds_left-- > 0) {
      shard.queue.push_back(oldest->first);
      continue;
    }
    shard.bytes -= oldest->second.page->memory();
    evicted.push_back(std::move(oldest->second.page));
    shard.pages.erase(oldest);
  }
}

void PageCache::resize(std::size_t bytes) {
  bytes_in_shard_ = bytes / kShards;
  for (Shard& shard : shards_) {
    Evicted evicted;
    const std::lock_guard lock(shard.mutex);
    shrink(shard, bytes / kShards, evicted);
  }
}

void PageCache::insert(Address address, PagePtr page) {
  const std::size_t memory = page->memory();
  const std::size_t room = bytes_in_shard_;
  if (memory > room) return;
  Evicted evicted;
  Shard& shard = shard_of(address);
  const std::lock_guard lock(shard.mutex);
  shrink(shard, room - memory, evicted);
  if (!shard.pages.try_emplace(address, Cached{std::move(page)}).second) return;
  shard.queue.push_back(address);
  shard.bytes += memory;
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
