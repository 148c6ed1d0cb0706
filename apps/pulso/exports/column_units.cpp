#include "exports/column_units.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <unicode/timezone.h>

#include "base/text.h"
#include "weather/units.h"

namespace pulso::exports {
namespace {

struct Finding {
  std::string_view symbol;
  std::string_view why;
};

/// The relative humidity that goes with a temperature and a dew point in °C, by the Magnus formula.
double humidity_at(double temperature, double dew_point) {
  const auto exponent = [](double degrees) { return 17.62 * degrees / (243.12 + degrees); };
  return 100 * std::exp(exponent(dew_point) - exponent(temperature));
}

/// The country of an IANA zone, or empty.
std::string country_of(const std::string& zone) {
  std::array<char, 8> region{};
  UErrorCode status = U_ZERO_ERROR;
  icu::TimeZone::getRegion(icu::UnicodeString::fromUTF8(zone), region.data(), region.size(), status);
  return U_FAILURE(status) || sibila::is_digit(region[0]) ? "" : region.data();
}

class UnitFinder {
 public:
  UnitFinder(const Sheet& sheet, const MeasureColumns& columns, const CellReader& reader,
             const Options& options)
      : sheet_(sheet), columns_(columns), reader_(reader), options_(options) {}

  Result<PerMeasure<const Unit*>> find(Notes& notes) {
    for (const MeasureInfo& info : kMeasures) {
      TRY(take_stated(info.measure));
      is_stated_[info.measure] = units_[info.measure] != nullptr;
    }
    for (const MeasureInfo& info : kMeasures) {
      const Measure measure = info.measure;
      const Column* const column = columns_[measure];
      if (column == nullptr) continue;
      const std::string_view name = kFlagNames[measure];
      std::string why;
      if (units_[measure] == nullptr) {
        const std::optional<Finding> found = infer(info);
        if (!found) {
          return invalid(
              "{0} gives no unit, and its values do not tell; give --{1}-unit ({2}), or --{1}-column none",
              column->label(), name, unit_choices(measure));
        }
        units_[measure] = find_unit(measure, found->symbol);
        if (!found->why.empty())
          why = fmt::format(" (no unit is given; {}; --{}-unit gives another)", found->why, name);
      }
      notes.push_back(fmt::format("{}: {} in {}{}", name, column->label(), units_[measure]->symbol, why));
    }
    return units_;
  }

 private:
  Result<void> take_stated(Measure measure) {
    if (const std::string& flag = options_.units[measure]; !flag.empty()) {
      units_[measure] = find_unit(measure, flag);
      if (units_[measure] == nullptr)
        return invalid("--{}-unit takes {}, not {}", kFlagNames[measure], unit_choices(measure), shown(flag));
    }
    if (columns_[measure] == nullptr || units_[measure] != nullptr) return {};
    units_[measure] = find_unit(measure, columns_[measure]->words);
    for (auto row = sheet_.rows.begin(); units_[measure] == nullptr && row != sheet_.rows.end(); ++row) {
      const CellValue value = reader_.read(measure, (*row)[columns_[measure]->index]);
      units_[measure] = value.unit;
      if (value.number) numbers_[measure].push_back(*value.number);
    }
    return {};
  }

  /// The value that this share of a column's numbers are below; 0 if it has none.
  double quantile(Measure measure, double share) {
    std::vector<double>& numbers = numbers_[measure];
    if (numbers.empty()) return 0;
    const auto nth = numbers.begin() + std::lround(share * static_cast<double>(numbers.size() - 1));
    std::ranges::nth_element(numbers, nth);
    return *nth;
  }

  bool is_in(Measure measure, std::string_view symbol) const {
    return units_[measure] != nullptr && units_[measure]->symbol == symbol;
  }

  const Column* column_named(std::string_view name) const {
    const auto found =
        std::ranges::find_if(sheet_.columns, [&](const Column& column) { return column.is_named(name); });
    return found == sheet_.columns.end() ? nullptr : &*found;
  }

  std::optional<Finding> infer(const MeasureInfo& info) {
    const Measure measure = info.measure;
    if (numbers_[measure].empty() || measure == Measure::kWindDirection) return Finding{info.unit, ""};
    if (column_named("ts") != nullptr && columns_[measure]->is_named(info.column))
      return Finding{info.unit, ""};
    if (const auto found = by_weewx_system(measure)) return found;
    if (const auto found = by_davis_steps(measure)) return found;
    switch (measure) {
      case Measure::kTemperature: return infer_temperature();
      case Measure::kHumidity:
        return quantile(measure, 1) <= 1 && quantile(measure, 0.5) > 0
                   ? Finding{"fraction", "no value is above 1"}
                   : Finding{"%", ""};
      case Measure::kPressure: return infer_pressure();
      case Measure::kWindSpeed: return infer_beside(measure, Measure::kWindGust, "mph", metric_wind_unit());
      case Measure::kWindGust: return infer_beside(measure, Measure::kWindSpeed, "mph", metric_wind_unit());
      case Measure::kRain: return infer_beside(measure, Measure::kRainToday, "in", "mm");
      default: return infer_beside(measure, Measure::kRain, "in", "mm");
    }
  }

  std::optional<Finding> by_weewx_system(Measure measure) const {
    static constexpr auto kSystems = std::to_array<std::pair<std::string_view, PerMeasure<std::string_view>>>(
        {{"1", {{"°F", "%", "inHg", "mph", "mph", "°", "in", "in"}}},
         {"16", {{"°C", "%", "hPa", "km/h", "km/h", "°", "cm", "cm"}}},
         {"17", {{"°C", "%", "hPa", "m/s", "m/s", "°", "mm", "mm"}}}});
    const Column* const column = column_named("usUnits");
    if (column == nullptr) return std::nullopt;
    for (const auto& [code, symbols] : kSystems) {
      if (sheet_.rows[0][column->index] == code) return Finding{symbols[measure], "usUnits tells"};
    }
    return std::nullopt;
  }

  /// Davis's consoles count the wind in whole miles an hour, which WeatherLink converts and gives no unit. So
  /// 1.6 and 3.2 are km/h, and 0.4 and 1.3 are m/s.
  std::optional<Finding> by_davis_steps(Measure measure) const {
    const auto is_davis = [](const Column& column) {
      return column.is_named("Temp") && column.is_named("Out");
    };
    if ((measure != Measure::kWindSpeed && measure != Measure::kWindGust) ||
        std::ranges::none_of(sheet_.columns, is_davis))
      return std::nullopt;
    std::vector<Finding> fitting;
    for (const std::string_view symbol : {"mph", "km/h", "m/s", "knots"}) {
      const double step = units::from_miles_an_hour(1) / find_unit(measure, symbol)->convert(1);
      const auto is_whole_steps = [step](double speed) {
        return std::abs(std::remainder(speed, step)) < 0.06;
      };
      if (std::ranges::all_of(numbers_[Measure::kWindSpeed], is_whole_steps) &&
          std::ranges::all_of(numbers_[Measure::kWindGust], is_whole_steps))
        fitting.push_back({symbol, "the speeds are then whole mph, as a Davis console counts them"});
    }
    return fitting.size() == 1 ? std::optional(fitting[0]) : std::nullopt;
  }

  std::optional<Finding> infer_temperature() {
    const double high = quantile(Measure::kTemperature, 0.9);
    if (quantile(Measure::kTemperature, 0.1) > 200 && high < 330)
      return Finding{"K", "the values are near 273"};
    if (high > 135) return std::nullopt;
    if (high > 57) return Finding{"°F", "the values are too high for °C"};
    if (const auto found = by_dew_point()) return found;
    for (const Column& column : sheet_.columns) {
      const Unit* const unit =
          column.has(kHeat | kDew) ? find_unit(Measure::kTemperature, column.words) : nullptr;
      if (unit != nullptr) return Finding{unit->symbol, "another temperature is in it"};
    }
    const auto pressure = infer_pressure();
    if (is_in(Measure::kPressure, "inHg") || (pressure && pressure->symbol == "inHg") ||
        is_in(Measure::kRain, "in"))
      return Finding{"°F", "other columns are in inches"};
    if (high > 45) return std::nullopt;
    if (is_in(Measure::kRain, "mm") || is_in(Measure::kWindSpeed, "km/h") ||
        is_in(Measure::kWindSpeed, "m/s"))
      return Finding{"°C", "other columns are metric"};
    if (reader_.has_decimal_comma() ||
        std::ranges::any_of(columns_[Measure::kTemperature]->words, [](const std::string& word) {
          return is_among(word, "temperatura temperatur");
        })) {
      return Finding{"°C", "the file is not in English"};
    }
    std::string country = country_of(options_.zone);
    if (country.empty()) country = country_of(options_.fallback_zone);
    if (country.empty() || is_among(country, "US PR GU VI AS MP BS BZ KY PW")) return std::nullopt;
    return Finding{"°C", "the values fit, and the station's country uses it"};
  }

  /// Temperature, dew point and humidity agree in one scale only.
  std::optional<Finding> by_dew_point() const {
    const auto dew = std::ranges::find_if(sheet_.columns, [](const Column& column) {
      return column.has(kDew) && !column.has(kIn | kIndoor | kHigh | kLow);
    });
    if (dew == sheet_.columns.end() || columns_[Measure::kHumidity] == nullptr) return std::nullopt;
    double celsius_error = 0;
    double fahrenheit_error = 0;
    for (const Row& row : sheet_.rows) {
      const auto air =
          reader_.read(Measure::kTemperature, row[columns_[Measure::kTemperature]->index]).number;
      const auto point = reader_.read(Measure::kTemperature, row[dew->index]).number;
      const auto humidity = reader_.read(Measure::kHumidity, row[columns_[Measure::kHumidity]->index]).number;
      if (!air || !point || !humidity) continue;
      celsius_error += std::abs(humidity_at(*air, *point) - *humidity);
      fahrenheit_error +=
          std::abs(humidity_at(units::from_fahrenheit(*air), units::from_fahrenheit(*point)) - *humidity);
    }
    const std::string_view why = "the dew point and the humidity agree with it";
    if (3 * celsius_error < fahrenheit_error) return Finding{"°C", why};
    if (3 * fahrenheit_error < celsius_error) return Finding{"°F", why};
    return std::nullopt;
  }

  std::optional<Finding> infer_pressure() {
    static constexpr auto kSizes = std::to_array<std::pair<std::string_view, Range>>(
        {{"inHg", {12, 33}}, {"kPa", {40, 110}}, {"hPa", {400, 1100}}, {"Pa", {40000, 110000}}});
    const double median = quantile(Measure::kPressure, 0.5);
    for (const auto& [symbol, range] : kSizes) {
      if (median >= range.low && median <= range.high) return Finding{symbol, "the values fit"};
    }
    return std::nullopt;
  }

  std::string_view metric_wind_unit() const {
    return sheet_.glossary == nullptr ? "" : sheet_.glossary->metric_wind_unit;
  }

  /// Gauges count hundredths of an inch, or tenths of a millimetre. Five different amounts are all whole
  /// tenths of an inch once in 100,000 times.
  bool is_too_coarse_for_inches(Measure measure) const {
    constexpr std::size_t kLeastAmounts = 5;
    std::set<double> amounts;
    for (const double amount : numbers_[measure]) {
      if (std::abs(std::remainder(amount, 0.1)) > 0.001) return false;
      if (amount > 0) amounts.insert(amount);
    }
    return amounts.size() >= kLeastAmounts;
  }

  /// `metric` is empty where metric countries have no one unit.
  std::optional<Finding> infer_beside(Measure measure, Measure sibling, std::string_view imperial,
                                      std::string_view metric) {
    if (columns_[sibling] != nullptr && units_[sibling] != nullptr && !is_baseless(sibling))
      return Finding{units_[sibling]->symbol, "its sister column is in it"};
    if (is_in(Measure::kTemperature, "°F")) {
      if (imperial == "in" && is_too_coarse_for_inches(measure)) return std::nullopt;
      return Finding{imperial, "the temperature is in °F"};
    }
    if (quantile(measure, 1) == 0) return Finding{kMeasures[static_cast<std::size_t>(measure)].unit, ""};
    if (imperial == "mph" && is_in(Measure::kTemperature, "K"))
      return Finding{"m/s", "the temperature is in K"};
    if (metric.empty() || !is_in(Measure::kTemperature, "°C")) return std::nullopt;
    return Finding{metric, "the temperature is in °C"};
  }

  /// Whether a column's unit rests on nothing: none is stated, and it has no value but 0.
  bool is_baseless(Measure measure) { return !is_stated_[measure] && quantile(measure, 1) == 0; }

  const Sheet& sheet_;
  const MeasureColumns& columns_;
  const CellReader& reader_;
  const Options& options_;
  PerMeasure<const Unit*> units_;
  PerMeasure<bool> is_stated_;
  /// Only of the columns that state no unit.
  PerMeasure<std::vector<double>> numbers_;
};

}  // namespace

Result<PerMeasure<const Unit*>> find_column_units(const Sheet& sheet, const MeasureColumns& columns,
                                                  const CellReader& reader, const Options& options,
                                                  Notes& notes) {
  return UnitFinder(sheet, columns, reader, options).find(notes);
}

}  // namespace pulso::exports
