#include "query/prepared_cache.h"

#include <mutex>

namespace sibila::query {
namespace {

// An estimate of the memory that a tree and a plan take, from the size of their text.
constexpr std::size_t kWeightOfEntry = 2048;
constexpr std::size_t kWeightOfTextByte = 48;
constexpr std::size_t kMaxPreparedText = std::size_t{1} << 20;

}  // namespace

PlannedPtr PreparedCache::find(BytesView id) {
  const std::shared_lock lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) return nullptr;
  found->second.used.store(true, std::memory_order_relaxed);
  return found->second.planned;
}

Result<> PreparedCache::insert(BytesView id, PlannedPtr planned, std::size_t text_size) {
  if (text_size > kMaxPreparedText) {
    return invalid("Prepared statement of size {} bytes is larger than allowed maximum of {} bytes",
                   text_size, kMaxPreparedText);
  }
  const std::lock_guard lock(mutex_);
  const auto [place, is_new] = entries_.try_emplace(Bytes(id));
  place->second.planned = std::move(planned);
  if (!is_new) return {};
  weight_ += place->second.weight = kWeightOfEntry + kWeightOfTextByte * text_size;
  for (; weight_ > most_weight_ && !eviction_order_.empty(); eviction_order_.pop_front()) {
    const auto oldest = entries_.find(eviction_order_.front());
    if (oldest->second.used.exchange(false)) {
      eviction_order_.push_back(oldest->first);
    } else {
      weight_ -= oldest->second.weight;
      entries_.erase(oldest);
    }
  }
  eviction_order_.emplace_back(id);
  return {};
}

void PreparedCache::replace(BytesView id, PlannedPtr planned) {
  const std::lock_guard lock(mutex_);
  if (const auto found = entries_.find(id); found != entries_.end())
    found->second.planned = std::move(planned);
}

}  // namespace sibila::query
