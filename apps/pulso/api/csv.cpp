#include "api/csv.h"

#include <fmt/format.h>

#include "weather/units.h"

namespace pulso::api {
namespace {

void append_cell(std::string& csv, std::optional<double> value) {
  csv += ',';
  // Adding zero turns -0 into 0.
  if (value) fmt::format_to(std::back_inserter(csv), "{}", *value + 0.0);
}

}  // namespace

std::string csv_header_of_readings() {
  std::string header = "estacion_id,ts";
  for (const MeasureInfo& info : kMeasures) header.append(",").append(info.column);
  return header + ",lluvia_caida\r\n";
}

void append_csv(std::string& csv, const Station& station, std::span<const Sample> samples) {
  for (const Sample& sample : samples) {
    csv.append(station.id).append(",").append(format_local(sample.time, station.zone));
    for (const std::optional<double>& value : sample.values) append_cell(csv, value);
    append_cell(csv, sample.fallen.transform(units::without_noise));
    csv += "\r\n";
  }
}

std::string csv_of_days(const Station& station, std::span<const DaySummary> days) {
  std::string csv = "estacion_id,dia,lecturas";
  for (const SpreadInfo& info : kSpreads)
    csv += fmt::format(",{0}_min,{0}_media,{0}_max", info_of(info.measure).column);
  csv += ",lluvia\r\n";
  for (const DaySummary& day : days) {
    csv += fmt::format("{},{},{}", station.id, format_day(day.day), day.readings);
    for (const SpreadInfo& info : kSpreads) {
      const Spread& spread = day.*info.member;
      append_cell(csv, spread.least());
      append_cell(csv, spread.count > 0 ? std::optional(units::tidy(spread.mean)) : std::nullopt);
      append_cell(csv, spread.greatest());
    }
    append_cell(csv, day.rain.transform(units::without_noise));
    csv += "\r\n";
  }
  return csv;
}

}  // namespace pulso::api
