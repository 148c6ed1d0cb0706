#include "storage/gaps.h"

#include <algorithm>

namespace sibila::storage {
namespace {

/// Each change copies them all, for the readers' sake.
constexpr std::size_t kMostGaps = 512;

}  // namespace

bool Gaps::empty() const {
  return std::ranges::all_of(gaps_, &std::vector<Gap>::empty);
}

const Gap* Gaps::around(Family family, BytesView key) const {
  const std::span<const Gap> all = of(family);
  const auto found = std::ranges::upper_bound(all, key, std::less(), &Gap::upper);
  return found != all.end() && found->lower <= key ? &*found : nullptr;
}

void Gaps::add(Family family, Gap gap) {
  std::vector<Gap>& all = gaps_[static_cast<std::size_t>(family)];
  if (all.size() >= kMostGaps) all.erase(all.begin() + static_cast<std::ptrdiff_t>(++evictions_ % kMostGaps));
  const auto first = std::ranges::lower_bound(all, gap.lower, {}, &Gap::upper);
  const auto last = std::ranges::upper_bound(all, gap.upper, {}, &Gap::lower);
  if (first != last) gap = {std::min(gap.lower, first->lower), std::max(gap.upper, std::prev(last)->upper)};
  all.insert(all.erase(first, last), std::move(gap));
}

void Gaps::remove(Family family, const Gap& gap) {
  std::vector<Gap>& all = gaps_[static_cast<std::size_t>(family)];
  all.erase(all.begin() + (&gap - all.data()));
}

}  // namespace sibila::storage
