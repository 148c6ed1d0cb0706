#include "ring/placement.h"

#include <algorithm>
#include <set>

namespace sibila::ring {

Placement::Placement(std::vector<Site> sites) : sites_(std::move(sites)) {
  std::set<std::pair<std::string_view, std::string_view>> racks;
  for (std::size_t i = 0; i < sites_.size(); ++i) {
    for (const Token token : sites_[i].tokens) ring_.emplace_back(token, i);
    Centre& centre = centres_[sites_[i].data_centre];
    ++centre.sites;
    centre.racks += racks.emplace(sites_[i].data_centre, sites_[i].rack).second ? 1 : 0;
  }
  std::ranges::sort(ring_);
}

std::vector<std::size_t> Placement::replicas(Token token, const Factors& factors) const {
  constexpr std::size_t kMostCopiesExpected = 6;
  std::vector<std::size_t> chosen;
  chosen.reserve(kMostCopiesExpected);
  const auto start = static_cast<std::size_t>(
      std::ranges::lower_bound(ring_, std::pair(token, std::size_t{0})) - ring_.begin());
  for (const auto& [name, factor] : factors) {
    const bool is_simple = name.empty();
    const auto found = centres_.find(name);
    if (!is_simple && found == centres_.end()) continue;
    const Centre centre = is_simple ? Centre{static_cast<int>(sites_.size()), 0} : found->second;
    // A rack gets a second copy only if there are more copies than racks.
    int repeats_left = factor - centre.racks;
    const auto first = std::ssize(chosen);
    for (std::size_t step = 0;
         step < ring_.size() && std::ssize(chosen) - first < std::min(factor, centre.sites); ++step) {
      const std::size_t site = ring_[(start + step) % ring_.size()].second;
      if ((!is_simple && sites_[site].data_centre != name) || std::ranges::count(chosen, site) > 0) continue;
      const bool repeats_rack = std::any_of(chosen.begin() + first, chosen.end(), [&](std::size_t other) {
        return sites_[other].rack == sites_[site].rack;
      });
      if (!repeats_rack || repeats_left-- > 0) chosen.push_back(site);
    }
  }
  return chosen;
}

std::vector<double> Placement::shares(const Factors& factors) const {
  std::vector<double> shares(sites_.size());
  for (std::size_t i = 0; i < ring_.size(); ++i) {
    const Token before = ring_[(i + ring_.size() - 1) % ring_.size()].first;
    const double width =
        static_cast<double>(static_cast<std::uint64_t>(ring_[i].first) - static_cast<std::uint64_t>(before)) /
        0x1p64;
    for (const std::size_t site : replicas(ring_[i].first, factors)) shares[site] += width;
  }
  return shares;
}

}  // namespace sibila::ring
