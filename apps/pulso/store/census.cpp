#include "store/census.h"

namespace pulso::store {
namespace {

constexpr std::size_t kLargeCensus = 500;
constexpr std::chrono::seconds kCensusHoldsFor(10);

}  // namespace

Result<std::vector<Census::OverviewPtr>> Census::read(Work& work, std::span<const StationPtr> stations,
                                                      Detail detail) {
  std::vector<OverviewPtr> overviews;
  if (stations.size() < kLargeCensus) {
    for (Overview& overview : TRY(read_overviews(work, stations, detail)))
      overviews.push_back(std::make_shared<const Overview>(std::move(overview)));
    return overviews;
  }

  const std::lock_guard lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  std::vector<StationPtr> stale;
  for (const StationPtr& station : stations) {
    const Remembered& known = remembered_[station->id];
    if (!known.overview || known.until <= now || known.detail < detail) stale.push_back(station);
  }
  for (Overview& overview : TRY(read_overviews(work, stale, detail))) {
    Remembered& known = remembered_[overview.station->id];
    known = {std::make_shared<const Overview>(std::move(overview)), detail, now + kCensusHoldsFor};
  }
  for (const StationPtr& station : stations) overviews.push_back(remembered_[station->id].overview);
  return overviews;
}

}  // namespace pulso::store
