#include "query/prepared_cache.h"

#include <algorithm>

#include "base/published.h"

namespace sibila::query {
namespace {

// An estimate of the memory that a tree and a plan take, from the size of their text.
constexpr std::size_t kWeightOfEntry = 5 << 10;
constexpr std::size_t kWeightOfTextByte = 48;
constexpr std::size_t kMaxPreparedText = std::size_t{1} << 20;
/// For each thread.
constexpr std::size_t kMostApprovals = 2048;
constexpr std::size_t kMostIdentities = 8;

/// By their counts of references, which a weak pointer keeps from being used again.
bool is_same(const std::weak_ptr<const schema::Schema>& known, const schema::SchemaPtr& current) {
  return !known.owner_before(current) && !current.owner_before(known);
}

}  // namespace

PlannedPtr PreparedCache::find(BytesView id) {
  const std::shared_lock lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) return nullptr;
  found->second.used.store(true, std::memory_order_relaxed);
  return found->second.planned;
}

PlannedPtr PreparedCache::find_approved(BytesView id, const schema::SchemaPtr& schema,
                                        const Identity& identity) {
  Approvals& own = approvals_.own();
  const std::lock_guard lock(own.mutex);
  const auto found = own.by_id.find(id);
  if (found == own.by_id.end()) return nullptr;
  const Approval& approval = found->second;
  if (!is_same(approval.schema, schema) || std::ranges::count(approval.identities, identity) == 0)
    return nullptr;
  if (!approval.entry->used) approval.entry->used = true;
  return approval.planned;
}

void PreparedCache::note_approved(BytesView id, const PlannedPtr& planned, const schema::SchemaPtr& schema,
                                  const Identity& identity) {
  const std::shared_lock lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end() || found->second.planned != planned) return;
  found->second.was_approved = true;
  Approvals& own = approvals_.own();
  const std::lock_guard own_lock(own.mutex);
  if (own.by_id.size() >= kMostApprovals) own.by_id.clear();
  Approval& approval = own.by_id[found->first];
  if (!is_same(approval.schema, schema) || approval.identities.size() >= kMostIdentities)
    approval = {&found->second, counted_apart(planned), schema};
  approval.identities.push_back(identity);
}

void PreparedCache::withdraw_approvals(const Bytes& id, Entry& entry) {
  if (!entry.was_approved.exchange(false)) return;
  for (Approvals& approvals : approvals_.all()) {
    const std::lock_guard lock(approvals.mutex);
    approvals.by_id.erase(id);
  }
}

Result<> PreparedCache::insert(BytesView id, PlannedPtr planned, std::size_t text_size) {
  if (text_size > kMaxPreparedText) {
    return invalid("Prepared statement of size {} bytes is larger than allowed maximum of {} bytes",
                   text_size, kMaxPreparedText);
  }
  const std::lock_guard lock(mutex_);
  const auto [place, is_new] = entries_.try_emplace(Bytes(id));
  withdraw_approvals(place->first, place->second);
  place->second.planned = std::move(planned);
  if (!is_new) return {};
  weight_ += place->second.weight = kWeightOfEntry + kWeightOfTextByte * text_size;
  for (; weight_ > most_weight_ && !eviction_order_.empty(); eviction_order_.pop_front()) {
    const auto oldest = entries_.find(eviction_order_.front());
    if (oldest->second.used.exchange(false)) {
      eviction_order_.push_back(oldest->first);
    } else {
      weight_ -= oldest->second.weight;
      withdraw_approvals(oldest->first, oldest->second);
      entries_.erase(oldest);
    }
  }
  eviction_order_.emplace_back(id);
  return {};
}

void PreparedCache::replace(BytesView id, PlannedPtr planned) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) return;
  withdraw_approvals(found->first, found->second);
  found->second.planned = std::move(planned);
}

}  // namespace sibila::query
