#pragma once

#include <algorithm>
#include <vector>

#include "model/read.h"

namespace sibila::model {

using TokenRanges = std::vector<TokenRange>;

/// The same tokens, in ranges that ascend and do not overlap.
inline TokenRanges union_of(TokenRanges ranges) {
  std::ranges::sort(ranges, {}, &TokenRange::first);
  TokenRanges joined;
  for (const TokenRange& range : ranges) {
    if (joined.empty() || joined.back().last < range.first) joined.push_back(range);
    joined.back().last = std::max(joined.back().last, range.last);
  }
  return joined;
}

/// `holes` ascend, and do not overlap.
inline TokenRanges without(TokenRange tokens, std::span<const TokenRange> holes) {
  TokenRanges left;
  for (auto hole = std::ranges::lower_bound(holes, tokens.first, {}, &TokenRange::last);
       hole != holes.end() && hole->first <= tokens.last; ++hole) {
    if (hole->first > tokens.first) left.push_back({tokens.first, hole->first - 1});
    if (hole->last >= tokens.last) return left;
    tokens.first = hole->last + 1;
  }
  left.push_back(tokens);
  return left;
}

inline bool overlaps_any(TokenRange tokens, std::span<const TokenRange> ranges) {
  return std::ranges::any_of(ranges, [&](const TokenRange& range) { return range.overlaps(tokens); });
}

}  // namespace sibila::model
