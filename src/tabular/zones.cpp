#include "tabular/zones.h"

#include <array>
#include <map>
#include <memory>
#include <utility>

#include <unicode/strenum.h>
#include <unicode/timezone.h>

#include "base/time_zone.h"
#include "tabular/words.h"

namespace sibila::tabular {
namespace {

/// With their minutes east of UTC.
constexpr auto kAbbreviations = std::to_array<std::pair<std::string_view, int>>({
    {"z utc gmt wet", 0}, {"cet mez west", 60},  {"cest mesz eet sast", 120},
    {"eest msk", 180},    {"awst hkt sgt", 480}, {"jst kst", 540},
    {"acst", 570},        {"aest", 600},         {"acdt", 630},
    {"aedt", 660},        {"nzst", 720},         {"nzdt", 780},
    {"brt art", -180},    {"edt bot", -240},     {"est pet cot", -300},
    {"mdt", -360},        {"mst pdt", -420},     {"pst akdt", -480},
    {"akst", -540},       {"hst", -600},
});

std::optional<cctz::time_zone> find_iana_zone(std::string_view name) {
  static const auto by_lower_case = [] {
    std::map<std::string, std::string> found;
    UErrorCode status = U_ZERO_ERROR;
    const std::unique_ptr<icu::StringEnumeration> names(icu::TimeZone::createEnumeration(status));
    while (const char* known = names ? names->next(nullptr, status) : nullptr) found[to_lower(known)] = known;
    return found;
  }();
  const auto known = by_lower_case.find(to_lower(name));
  return find_time_zone(known == by_lower_case.end() ? name : known->second);
}

/// Some abbreviations are words too, as in "Key West" and "Est. Tacna". Only what stands before them tells.
bool names_offset(std::string_view word, std::string_view previous) {
  if (!parse_offset(word)) return false;
  return !is_among(word, "west wet est art bot pet cot z") ||
         is_among(previous, "time times timestamp date datetime hora zone timezone tz horaria in are mm ss");
}

}  // namespace

std::optional<std::chrono::seconds> parse_offset(std::string_view folded) {
  for (const auto& [names, east] : kAbbreviations) {
    if (is_among(folded, names)) return std::chrono::minutes(east);
  }
  if (take_prefix(folded, "utc") || take_prefix(folded, "gmt")) folded = trim(folded);
  const bool is_west = take_prefix(folded, "-");
  if (!is_west && !take_prefix(folded, "+")) return std::nullopt;
  folded = trim(folded);
  const auto number = [](std::string_view digits) {
    return parse_integer<std::int16_t>(digits).value_or(9999);
  };
  const std::string_view digits = take_digits(folded);
  const int hour = digits.size() > 2 ? number(digits) / 100 : number(digits);
  int minute = digits.size() > 2 ? number(digits) % 100 : 0;
  if (digits.size() <= 2 && take_prefix(folded, ":")) minute = number(take_digits(folded));
  // The zone's name may follow its offset.
  const bool is_ended = folded.empty() || std::string_view(" [(").contains(folded[0]);
  if (hour > 18 || minute > 59 || !is_ended) return std::nullopt;
  return std::chrono::minutes((hour * 60 + minute) * (is_west ? -1 : 1));
}

std::optional<cctz::time_zone> parse_zone(std::string_view text) {
  const std::optional<std::chrono::seconds> offset = parse_offset(fold(text));
  return offset ? cctz::fixed_time_zone(*offset) : find_iana_zone(text);
}

std::optional<cctz::time_zone> find_zone_within(std::string_view text, bool takes_offsets) {
  constexpr std::size_t kLongestTitle = 300;
  const std::string folded = fold(text.substr(0, kLongestTitle));
  for (std::string_view rest = folded; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find_first_of(" ()[],;=:\""));
    if (word.contains('/') && is_letter(word[0])) {
      if (const auto zone = find_iana_zone(word)) return zone;
    }
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
  }
  if (!takes_offsets) return std::nullopt;
  std::string_view previous;
  for (const std::string_view word : split_words(folded)) {
    const bool is_utc = word.ends_with("utc") || word.ends_with("gmt");
    if (!is_utc && !names_offset(word, std::exchange(previous, word))) continue;
    std::string_view rest = std::string_view(folded).substr(word.data() + word.size() - folded.data());
    rest = trim(rest.substr(0, rest.find_first_of(")],;")));
    return cctz::fixed_time_zone(parse_offset(rest).value_or(*parse_offset(is_utc ? "utc" : word)));
  }
  return std::nullopt;
}

}  // namespace sibila::tabular
