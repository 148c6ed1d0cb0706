#pragma once

#include <array>
#include <string_view>

namespace sibila::ann {

enum class Similarity { kEuclidean, kDotProduct, kCosine };

/// As an index's options give them, in the same order.
inline constexpr std::array<std::string_view, 3> kSimilarityNames{"EUCLIDEAN", "DOT_PRODUCT", "COSINE"};

}  // namespace sibila::ann
