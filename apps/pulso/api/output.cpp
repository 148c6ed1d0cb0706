#include "api/output.h"

#include <cmath>

#include "weather/records.h"
#include "weather/units.h"

namespace pulso::api {
namespace {

double rounded(double value) {
  return std::round(value * 100) / 100;
}

Object describe(const Spread& spread) {
  return Object().add("min", spread.min).add("media", rounded(spread.mean)).add("max", spread.max);
}

Object& add_figures(Object& object, const Figures& figures) {
  object.add("lecturas", figures.readings);
  for (const auto& [measure, member] : kSpreads) {
    const Spread& spread = figures.*member;
    object.add(info_of(measure).field, spread.count > 0 ? describe(spread).done() : Json::null());
  }
  return object.add("lluvia", figures.rain.transform(rounded));
}

Json encode_line(const Chart& chart, Spread Figures::* member) {
  const Spread& whole = chart.totals().*member;
  if (whole.count == 0) return Json::null();
  Array points;
  for (const Chart::Bucket& bucket : chart.points().all) {
    const Spread& spread = bucket.figures.*member;
    if (spread.count == 0) continue;
    const Instant middle = bucket.read.from + (bucket.read.to - bucket.read.from) / 2;
    Object point;
    point.add("t", middle.time_since_epoch().count());
    if (spread.count == 1 && !bucket.is_daily) {
      point.add("v", spread.mean);
    } else {
      point.add("v", rounded(spread.mean)).add("min", spread.min).add("max", spread.max);
    }
    if (bucket.is_daily) point.add("dia", true);
    if (bucket.has_spike && member == &Figures::temperature) point.add("pico", true);
    points.add(point.done());
  }
  return describe(whole).add("puntos", points.done()).done();
}

Json encode_rain(const Chart& chart) {
  if (!chart.totals().rain) return Json::null();
  Array bars;
  for (const Chart::Bucket& bucket : chart.bars().all) {
    const double fallen = units::without_noise(bucket.figures.rain.value_or(0));
    if (fallen == 0) continue;
    bars.add(Object()
                 .add("t", bucket.span.from.time_since_epoch().count())
                 .add("fin", bucket.span.to.time_since_epoch().count() + 1)
                 .add("v", fallen)
                 .done());
  }
  return Object().add("total", units::without_noise(*chart.totals().rain)).add("barras", bars.done()).done();
}

Json encode_rose(const WindRose& rose) {
  const int calm = rose.count(WindRose::kCalm);
  if (rose.total() == calm) return Json::null();
  Array sectors;
  for (int sector = 0; sector < WindRose::kSectors; ++sector) {
    Array counts;
    for (int speed = 0; speed < std::ssize(WindRose::kSpeeds); ++speed)
      counts.add(rose.count(WindRose::key_of(sector, speed)));
    sectors.add(counts.done());
  }
  return Object()
      .add("clases", to_array(WindRose::kSpeeds, std::identity()))
      .add("calma", calm)
      .add("total", rose.total())
      .add("sectores", sectors.done())
      .done();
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
  const std::string& id = overview.station->id;
  const store::Status status = overview.status(current_time());
  return Object()
      .add("estacion", encode(*overview.station))
      .add("ultima", overview.latest ? encode(id, {*overview.latest}) : Json::null())
      .add("actual", overview.current ? encode(id, {*overview.current}) : Json::null())
      .add("tendenciaPresion", overview.pressure_trend)
      .add("lecturasHoy", overview.readings_today)
      .add("hoy", overview.today ? encode(*overview.today) : Json::null())
      .add("silenciosa", status != store::Status::kLive)
      .add("estado", kStatusNames[static_cast<std::size_t>(status)])
      .add("ultimaVez", overview.last_heard)
      .add("silenciosaDesde", overview.silent_from)
      .done();
}

Json encode(const DaySummary& summary) {
  return add_figures(Object().add("dia", format_day(summary.day)), summary).done();
}

Json encode(const store::Import& made) {
  return Object()
      .add("importacionId", made.id)
      .add("archivo", made.file)
      .add("ts", made.time)
      .add("lecturas", made.readings)
      .add("from", made.span.from)
      .add("to", made.span.to)
      .done();
}

Json encode(const std::string& station_id, const Sample& sample) {
  Object object;
  object.add("estacionId", station_id).add("ts", sample.time);
  for (const MeasureInfo& info : kMeasures) {
    if (sample[info.measure] || info.measure <= Measure::kHumidity)
      object.add(info.field, sample[info.measure]);
  }
  if (sample.is_spike) object.add("pico", true);
  return object.done();
}

Json encode_records(std::span<const DaySummary> days) {
  Object records;
  for (const auto& [name, value, day] : find_records(days)) {
    records.add(name,
                value ? Object().add("valor", units::without_noise(*value)).add("dia", format_day(day)).done()
                      : Json::null());
  }
  const Json months = to_array(group_by_month(days), [](const Month& month) {
    Object object;
    object.add("mes", month.name).add("dias", month.days).add("diasDeLluvia", month.rainy_days);
    return add_figures(object, month.figures).done();
  });
  return Object().add("records", records.done()).add("meses", months).done();
}

void add_chart(Object& series, const Chart& chart) {
  const int readings = chart.totals().readings;
  const int summarized = chart.readings_from_summaries();
  std::string_view source = "lecturas";
  if (summarized > 0) source = summarized == readings ? "resumenes" : "mixta";
  series.add("lecturas", readings).add("fuente", source).add("paso", chart.points().width.count());
  for (const auto& [measure, member] : kSpreads)
    series.add(info_of(measure).field, encode_line(chart, member));
  series.add("lluvia", encode_rain(chart)).add("rosa", encode_rose(chart.totals().rose));
}

}  // namespace pulso::api
