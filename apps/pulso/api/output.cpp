#include "api/output.h"

#include <cmath>

namespace pulso::api {
namespace {

double rounded(double value) {
  return std::round(value * 100) / 100;
}

Json encode_spread(const Spread& spread) {
  if (spread.count == 0) return {"null"};
  return Object().add("min", spread.min).add("media", rounded(spread.mean)).add("max", spread.max).done();
}

}  // namespace

Json encode(const Station& station) {
  return Object()
      .add("estacionId", station.id)
      .add("nombre", station.name)
      .add("distrito", station.district)
      .add("altitud", station.altitude)
      .add("zona", station.zone.name())
      .add("demo", station.is_demo())
      .add("retirada", station.retired)
      .done();
}

Json encode(const store::Overview& overview) {
  return Object()
      .add("estacion", encode(*overview.station))
      .add("ultima", overview.latest ? encode(overview.station->id, {*overview.latest}) : Json{"null"})
      .add("lecturasHoy", overview.readings_today)
      .add("hoy", overview.today ? encode(*overview.today) : Json{"null"})
      .add("silenciosa", overview.is_silent)
      .done();
}

Json encode(const DaySummary& summary) {
  return Object()
      .add("dia", format_day(summary.day))
      .add("lecturas", summary.readings)
      .add("temperatura", encode_spread(summary.temperature))
      .add("humedad", encode_spread(summary.humidity))
      .add("lluvia", summary.rain ? to_json(rounded(*summary.rain)) : Json{"null"})
      .done();
}

Json encode(const std::string& station_id, const Sample& sample) {
  Object object;
  object.add("estacionId", station_id).add("ts", format_utc(sample.time));
  for (const MeasureInfo& info : kMeasures) {
    if (sample[info.measure] || info.measure <= Measure::kHumidity)
      object.add(info.field, sample[info.measure]);
  }
  if (sample.is_spike) object.add("pico", true);
  return object.done();
}

std::string to_csv(const Station& station, std::span<const Sample> samples) {
  std::string csv = "estacion_id,ts";
  for (const MeasureInfo& info : kMeasures) csv.append(",").append(info.column);
  for (const Sample& sample : samples) {
    csv.append("\r\n").append(station.id).append(",").append(format_local(sample.time, station.zone));
    for (const std::optional<double>& value : sample.values) csv += value ? fmt::format(",{}", *value) : ",";
  }
  return csv + "\r\n";
}

}  // namespace pulso::api
