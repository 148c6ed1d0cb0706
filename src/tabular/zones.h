#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include <cctz/time_zone.h>

namespace sibila::tabular {

/// East of UTC, from Z, UTC, -05:00, GMT-5, CEST and the like. An abbreviation is one offset all year: EST is
/// five hours west in July too. Those with several meanings, as CST, IST and BST have, give nothing.
std::optional<std::chrono::seconds> parse_offset(std::string_view folded);

/// An offset, or an IANA name in any letter case.
std::optional<cctz::time_zone> parse_zone(std::string_view text);

/// A zone anywhere in a name or a title, as in "Date (Australia/Perth)"; with `takes_offsets`, "Hora UTC-5"
/// too.
std::optional<cctz::time_zone> find_zone_within(std::string_view text, bool takes_offsets);

}  // namespace sibila::tabular
