#include "store/memtable/row_list.h"

namespace sibila::store {
namespace {

/// True one time in eight: Knuth's linear congruential generator, by its top three bits.
bool draws_landmark(std::uint64_t& chance) {
  chance = chance * 6364136223846793005 + 1442695040888963407;
  return chance >> 61 == 0;
}

}  // namespace

MemoryRow* RowList::find(BytesView suffix) const {
  const BytesLess less;
  if (first_ == nullptr || !less(first_->suffix(), suffix)) return first_;
  if (less(last_->suffix(), suffix)) return nullptr;
  const auto landmark = landmarks_.lower_bound(suffix);
  MemoryRow* row = landmark != landmarks_.end() ? landmark->row : last_;
  while (!less(row->previous->suffix(), suffix)) row = row->previous;
  return row;
}

MemoryRow& RowList::find_or_add(Arena& arena, Arena::Plot& plot, BytesView suffix, Shared& shared) {
  MemoryRow* const next = find(suffix);
  if (next != nullptr && compare_bytes(next->suffix(), suffix) == 0) return *next;
  auto& row = arena.make_in<MemoryRow>(plot, suffix);
  row = {.previous = next != nullptr ? next->previous : last_, .next = next, .suffix_size = suffix.size()};
  (row.previous != nullptr ? row.previous->next : first_) = &row;
  (row.next != nullptr ? row.next->previous : last_) = &row;
  if (!draws_landmark(shared.chance)) return row;

  auto& landmark = arena.make_in<Landmark>(shared.landmarks);
  landmark.row = &row;
  if (row.previous == nullptr) {
    landmarks_.push_front(landmark);
  } else if (row.next == nullptr) {
    landmarks_.push_back(landmark);
  } else {
    landmarks_.insert(landmark);
  }
  return row;
}

}  // namespace sibila::store
