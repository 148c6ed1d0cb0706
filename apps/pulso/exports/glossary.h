#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "exports/notes.h"

/// What the codes in a header mean. A code such as RH is rain at one service and humidity at the next, so it
/// is read by the glossary of its service, or by the file's own legend.
namespace pulso::exports {

struct Glossary {
  std::string_view service;
  /// A header is that service's if it has all of these names, which | parts.
  std::string_view signature;
  /// CODE=meaning, with | between them. A meaning is a name that the vocabulary knows.
  std::string_view entries;
  /// Of a service that also exports in °F and mph: the wind's unit beside °C.
  std::string_view metric_wind_unit{};

  std::optional<std::string_view> meaning_of(std::string_view name) const;
};

/// Null if the row is the header of no known service.
const Glossary* find_glossary(const Row& row);

/// What a title says of a name, as "wdsp: - Mean Wind Speed (knot)" does; up to its unit.
std::optional<std::string> find_in_legend(std::span<const Row> titles, std::string_view name);

}  // namespace pulso::exports
