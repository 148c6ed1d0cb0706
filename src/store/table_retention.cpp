#include "store/table_retention.h"

namespace sibila::store {

std::pair<Seconds, Seconds> Retention::purge_before_in(ring::Token first, ring::Token last) const {
  Seconds earliest = model::kNeverExpires;
  Seconds latest = purge_before;
  for (auto range = std::ranges::lower_bound(ranges, first, {}, &RangeHorizon::last); range != ranges.end();
       ++range) {
    earliest = std::min(earliest, range->purge_before);
    latest = std::max(latest, range->purge_before);
    if (range->last >= last) return {std::max(earliest, purge_before), latest};
  }
  return {purge_before, latest};
}

}  // namespace sibila::store
