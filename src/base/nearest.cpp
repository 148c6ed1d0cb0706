#include "base/nearest.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.h"

namespace sibila {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::array<std::vector<std::size_t>, 3> rows;
  rows.fill(std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    std::ranges::rotate(rows, rows.begin() + 1);
    auto& [before_last, last, row] = rows;
    for (std::size_t j = 0; j <= b.size(); ++j) {
      row[j] = i == 0 || j == 0
                   ? i + j
                   : std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], before_last[j - 2] + 1);
    }
  }
  return rows.back().back();
}

std::string suggestion(std::string_view word, std::span<const std::string> names) {
  const auto distance = [&](const std::string& name) {
    return edit_distance(to_lower(word), to_lower(name));
  };
  const auto nearest = std::ranges::min_element(names, {}, distance);
  if (nearest == names.end() ||
      distance(*nearest) > std::max(std::min<std::size_t>(2, word.size() / 2), word.size() / 4))
    return "";
  return " Did you mean " + *nearest + "?";
}

}  // namespace sibila
