#include "replica/vectors/graph_cache.h"

#include <algorithm>

namespace sibila::replica {
namespace {

constexpr Timestamp kUnusedAfter = 30 * kMicrosPerSecond;
/// Loading one takes about a second, for which the builder does nothing else.
constexpr std::size_t kLargestGraph = std::size_t{512} << 20;

}  // namespace

// Two fit, since an old one is searched while its nodes move to a new one.
std::size_t GraphCache::largest_graph() const {
  return std::min(capacity_ * 15 / 32, kLargestGraph);
}

std::size_t GraphCache::total_bytes() const {
  std::size_t total = 0;
  for (const auto& [key, entry] : entries_) total += entry.bytes;
  return total;
}

std::size_t GraphCache::bytes_of(schema::Generation index) const {
  const std::lock_guard lock(mutex_);
  std::size_t total = 0;
  for (const auto& [key, entry] : entries_) total += key.index == index ? entry.bytes : 0;
  return total;
}

std::shared_ptr<LoadedGraph> GraphCache::find(Key key) {
  const Timestamp now = clock_.now();
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end()) return nullptr;
  found->second.used_at = now;
  return found->second.graph;
}

std::shared_ptr<LoadedGraph> GraphCache::peek(Key key) const {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(key);
  return found != entries_.end() ? found->second.graph : nullptr;
}

bool GraphCache::has_room_for(std::size_t bytes) const {
  const Timestamp now = clock_.now();
  const std::lock_guard lock(mutex_);
  for (const auto& [key, entry] : entries_)
    bytes += std::abs(now - entry.used_at) < kUnusedAfter ? entry.bytes : 0;
  return bytes <= capacity_;
}

void GraphCache::keep(Key key, std::shared_ptr<LoadedGraph> graph, std::size_t bytes) {
  std::vector<Entry> evicted;  // They are freed after the lock is let go.
  std::unique_lock lock(mutex_);
  entries_.erase(key);
  while (!entries_.empty() && total_bytes() + bytes > capacity_) {
    const auto oldest =
        std::ranges::min_element(entries_, {}, [](const auto& one) { return one.second.used_at; });
    evicted.push_back(std::move(entries_.extract(oldest).mapped()));
  }
  entries_[key] = {std::move(graph), bytes, clock_.now()};
  const std::size_t total = total_bytes();
  lock.unlock();
  store_.lend_cache(total);
}

void GraphCache::forget_if(const std::function<bool(Key)>& goes) {
  std::unique_lock lock(mutex_);
  if (std::erase_if(entries_, [&](const auto& entry) { return goes(entry.first); }) == 0) return;
  const std::size_t total = total_bytes();
  lock.unlock();
  store_.lend_cache(total);
}

}  // namespace sibila::replica
