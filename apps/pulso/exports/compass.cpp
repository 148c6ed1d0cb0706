#include "exports/compass.h"

#include <algorithm>
#include <array>

#include "tabular/words.h"

namespace pulso::exports {
namespace {

constexpr std::array<std::string_view, 16> kPoints{"n", "nne", "ne", "ene", "e", "ese", "se", "sse",
                                                   "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"};

/// Longer words come before those that they start with.
constexpr auto kPointWords = std::to_array<std::pair<std::string_view, std::string_view>>({{"north", "n"},
                                                                                           {"norte", "n"},
                                                                                           {"nord", "n"},
                                                                                           {"nor", "n"},
                                                                                           {"south", "s"},
                                                                                           {"sued", "s"},
                                                                                           {"sud", "s"},
                                                                                           {"sur", "s"},
                                                                                           {"sul", "s"},
                                                                                           {"east", "e"},
                                                                                           {"este", "e"},
                                                                                           {"leste", "e"},
                                                                                           {"ost", "e"},
                                                                                           {"oeste", "w"},
                                                                                           {"west", "w"},
                                                                                           {"l", "e"},
                                                                                           {"-", ""},
                                                                                           {" ", ""}});

std::string point_letters(std::string_view text) {
  std::string letters;
  while (!text.empty()) {
    const auto word =
        std::ranges::find_if(kPointWords, [&](const auto& pair) { return text.starts_with(pair.first); });
    letters += word == kPointWords.end() ? text.substr(0, 1) : word->second;
    text.remove_prefix(word == kPointWords.end() ? 1 : word->first.size());
  }
  return letters;
}

}  // namespace

void Compass::observe(std::string_view folded) {
  if (folded.size() > 3 || folded.find_first_not_of("nsewol") != std::string_view::npos) return;
  has_east_ |= folded.contains('e') || folded.contains('l');
  has_west_ |= folded.contains('w');
}

std::optional<double> Compass::degrees(std::string_view folded) const {
  tabular::take_prefix(folded, "wind blowing from the ");
  std::string letters = point_letters(folded);
  if (has_east_ != has_west_) std::ranges::replace(letters, 'o', has_east_ ? 'w' : 'e');
  const auto point = std::ranges::find(kPoints, letters);
  if (point == kPoints.end()) return std::nullopt;
  return 22.5 * static_cast<double>(point - kPoints.begin());
}

}  // namespace pulso::exports
