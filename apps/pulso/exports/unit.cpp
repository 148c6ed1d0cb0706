#include "exports/unit.h"

#include <ranges>

#include "base/text.h"
#include "exports/notes.h"
#include "exports/vocabulary.h"
#include "weather/units.h"

namespace pulso::exports {
namespace {

double unchanged(double value) {
  return units::tidy(value);
}

template <std::int64_t Numerator, std::int64_t Denominator = 1>
double scaled(double value) {
  return units::tidy(value * Numerator / Denominator);
}

double from_kelvin(double value) {
  return units::tidy(value - 273.15);
}

constexpr auto kUnits = std::to_array<Unit>({
    {Measure::kTemperature, "°C", "c oc degc celsius centigrados centigrade", unchanged},
    {Measure::kTemperature, "°F", "f degf fahrenheit", units::from_fahrenheit},
    {Measure::kTemperature, "K", "k kelvin", from_kelvin},
    {Measure::kHumidity, "%", "pct perc percent percentage porcentaje prozent", unchanged},
    {Measure::kHumidity, "fraction", "fraction", scaled<100>},
    {Measure::kPressure, "hPa", "hpa mb mbar mbars millibar millibars hectopascal hectopascals", unchanged},
    {Measure::kPressure, "inHg", "inhg in inches", units::from_inches_of_mercury},
    {Measure::kPressure, "mmHg", "mmhg torr", scaled<1333224, 1000000>},
    {Measure::kPressure, "kPa", "kpa", scaled<10>},
    {Measure::kPressure, "Pa", "pa", scaled<1, 100>},
    {Measure::kWindSpeed, "km/h", "kmh kph kmph kmhr", unchanged},
    {Measure::kWindSpeed, "m/s", "ms mps msec", units::from_metres_a_second},
    {Measure::kWindSpeed, "mph", "mph", units::from_miles_an_hour},
    {Measure::kWindSpeed, "knots", "kt kts kn knot knots nudos knoten", scaled<1852, 1000>},
    {Measure::kWindDirection, "degrees", "deg degree degrees grad grados graus gr grader graden degres gradi",
     unchanged},
    {Measure::kRain, "mm", "mm millimeter millimeters millimetres milimetros", unchanged},
    {Measure::kRain, "cm", "cm", scaled<10>},
    {Measure::kRain, "in", "in inch inches pulgadas", units::from_inches},
});

bool measures(const Unit& unit, Measure measure) {
  return unit.measure == (measure == Measure::kWindGust    ? Measure::kWindSpeed
                          : measure == Measure::kRainToday ? Measure::kRain
                                                           : measure);
}

}  // namespace

std::span<const Unit> all_units() {
  return kUnits;
}

const Unit* find_unit(Measure measure, std::span<const std::string> words) {
  // From the end, where a unit stands: "in" may come earlier with another meaning.
  for (const std::string& word : std::views::reverse(words)) {
    for (const Unit& unit : kUnits) {
      if (measures(unit, measure) && is_among(word, unit.spellings)) return &unit;
    }
  }
  return nullptr;
}

const Unit* find_unit(Measure measure, std::string_view text) {
  return find_unit(measure, name_words(text));
}

std::string unit_choices(Measure measure) {
  std::vector<std::string> symbols;
  for (const Unit& unit : kUnits) {
    if (measures(unit, measure)) symbols.emplace_back(unit.symbol);
  }
  return sibila::join(symbols);
}

}  // namespace pulso::exports
