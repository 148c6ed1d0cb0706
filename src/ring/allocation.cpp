#include <algorithm>
#include <array>
#include <limits>

#include "ring/placement.h"

namespace sibila::ring {
namespace {

constexpr std::size_t kTokensOfSite = 16;
constexpr int kCandidates = 64;
constexpr std::size_t kUsualCopies = 3;

/// Tokens as unsigned numbers, so that distances wrap around, each with its site. Ascending.
using Points = std::vector<std::pair<std::uint64_t, std::size_t>>;

/// How far the sites' shares are from their shares of the tokens, with one copy and with three.
double unevenness(const Points& points, std::size_t sites) {
  std::vector<std::array<double, 3>> totals(sites);
  const std::size_t copies = std::min(kUsualCopies, sites);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double width =
        static_cast<double>(points[i].first - (i == 0 ? points.back() : points[i - 1]).first) / 0x1p64;
    totals[points[i].second][0] += 1.0 / static_cast<double>(points.size());
    totals[points[i].second][1] += width;
    std::array<std::size_t, kUsualCopies> owners{};
    for (std::size_t at = i, found = 0; found < copies; at = at + 1 == points.size() ? 0 : at + 1) {
      const std::size_t site = points[at].second;
      if (std::count(owners.begin(), owners.begin() + found, site) > 0) continue;
      owners[found++] = site;
      totals[site][2] += width / static_cast<double>(copies);
    }
  }
  double sum = 0;
  for (const auto& [due, one, three] : totals)
    sum += (one - due) * (one - due) + 4 * (three - due) * (three - due);
  return sum;
}

}  // namespace

std::vector<Token> allocate_tokens(const std::vector<Site>& sites, const std::string& data_centre,
                                   Random& random) {
  Points points;
  std::size_t own = 0;
  for (const Site& site : sites) {
    if (site.data_centre != data_centre) continue;
    for (const Token token : site.tokens) points.emplace_back(static_cast<std::uint64_t>(token), own);
    ++own;
  }
  std::ranges::sort(points);
  const auto is_free = [&](Token token) {
    return token != kMinToken && std::ranges::none_of(sites, [&](const Site& site) {
             return std::ranges::count(site.tokens, token) > 0;
           });
  };

  std::vector<Token> tokens;
  while (tokens.size() < kTokensOfSite) {
    // The first site's tokens are about evenly spaced.
    std::uint64_t best = (std::uint64_t{tokens.size()} << 60) + (random.next() >> 8);
    double least = std::numeric_limits<double>::infinity();
    for (int i = 0; own > 0 && i < kCandidates; ++i) {
      const std::pair candidate(random.next(), own);
      const auto place = points.insert(std::ranges::upper_bound(points, candidate), candidate);
      if (const double score = unevenness(points, own + 1); score < least)
        std::tie(least, best) = std::pair(score, candidate.first);
      points.erase(place);
    }
    if (!is_free(static_cast<Token>(best))) continue;
    points.insert(std::ranges::upper_bound(points, std::pair(best, own)), {best, own});
    tokens.push_back(static_cast<Token>(best));
  }
  std::ranges::sort(tokens);
  return tokens;
}

}  // namespace sibila::ring
