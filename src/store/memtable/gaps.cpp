#include "store/memtable/gaps.h"

namespace sibila::store {
namespace {

/// How many one stripe of a memtable keeps, if their keys are like this one. A gap may always be forgotten.
std::size_t most_gaps_for(const Key& key) {
  constexpr std::size_t kMostGaps = 256;
  constexpr std::size_t kFewestGaps = 3;
  constexpr std::size_t kBytesOfKeys = 32 << 10;
  return std::clamp(kBytesOfKeys / (1 + key.partition.size() + key.suffix.size()), kFewestGaps, kMostGaps);
}

}  // namespace

void Gaps::cut(TableId table, const Key& start, const Key& end) {
  auto gap = gaps_.upper_bound(TableKey{table, start});
  while (gap != gaps_.end() && gap->first.table == table && gap->second.start.key() < end) {
    if (gap->second.start.key() < start && gaps_.size() < 2 * most_gaps_for(start))
      gaps_.emplace_hint(gap, End{table, Position(start)}, gap->second);
    if (end < gap->first.position.key()) {
      gap->second.start = end;
      return;
    }
    gap = gaps_.erase(gap);
  }
}

bool Gaps::adjoins_previous(ByEnd::const_iterator gap) const {
  if (gap == gaps_.begin() || gap == gaps_.end()) return false;
  const End& previous = std::prev(gap)->first;
  return previous.table == gap->first.table && previous.position.key() == gap->second.start.key();
}

void Gaps::absorb_previous(ByEnd::iterator gap) {
  const Gap previous = std::move(gaps_.extract(std::prev(gap)).mapped());
  const Viewpoint own = gap->second.finder;
  gap->second = {previous.start,
                 {std::max(own.sequence, previous.finder.sequence), std::max(own.now, previous.finder.now)}};
}

void Gaps::add(TableId table, const Key& start, const Key& end, Viewpoint finder) {
  if (start >= end) return;
  cut(table, start, end);
  const auto added = gaps_.emplace(End{table, Position(end)}, Gap{Position(start), finder}).first;
  // The new gap stays apart, and its older neighbours are joined. So a reader whose snapshot is a moment
  // older can still use all but the last few.
  if (adjoins_previous(added) && adjoins_previous(std::prev(added))) absorb_previous(std::prev(added));
  if (adjoins_previous(std::next(added)) && adjoins_previous(std::next(added, 2)))
    absorb_previous(std::next(added, 2));
  while (gaps_.size() > std::min(most_gaps_for(start), most_gaps_for(end))) {
    gaps_.erase(
        std::ranges::min_element(gaps_, {}, [](const auto& gap) { return gap.second.finder.sequence; }));
  }
}

std::optional<Position> Gaps::end_from(TableId table, const Key& key, Viewpoint reader) const {
  auto gap = gaps_.upper_bound(TableKey{table, key});
  if (gap == gaps_.end() || gap->first.table != table || key < gap->second.start.key() ||
      !reader.follows(gap->second.finder)) {
    return std::nullopt;
  }
  while (adjoins_previous(std::next(gap)) && reader.follows(std::next(gap)->second.finder)) ++gap;
  return gap->first.position;
}

std::optional<Position> Gaps::start_from(TableId table, const Key& key, Viewpoint reader) const {
  auto gap = gaps_.lower_bound(TableKey{table, key});
  if (gap == gaps_.end() || gap->first.table != table || key <= gap->second.start.key() ||
      !reader.follows(gap->second.finder)) {
    return std::nullopt;
  }
  while (adjoins_previous(gap) && reader.follows(std::prev(gap)->second.finder)) --gap;
  return gap->second.start;
}

}  // namespace sibila::store
