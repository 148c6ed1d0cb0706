#include <algorithm>
#include <ranges>
#include <variant>

#include "api/output.h"
#include "api/routes.h"
#include "base/text.h"
#include "store/extremes.h"
#include "tabular/words.h"

/// The routes that look at all the stations.
namespace pulso::api {
namespace {

using sibila::tabular::fold;
using store::Detail;
using store::Overview;

constexpr int kAnyCount = std::numeric_limits<int>::max();
constexpr int kUsualExceedances = 100;

/// The stations whose id, name or district has each word of `buscar`, whatever its accents and case.
Result<std::vector<StationPtr>> search_stations(Call& call) {
  std::vector<StationPtr> stations = TRY(call.network.directory.list(call.work));
  const std::string wanted = fold(call.request.query.find("buscar").value_or(""));
  if (wanted.empty()) return stations;
  std::erase_if(stations, [&](const StationPtr& station) {
    const std::string text = fold(fmt::format("{} {} {}", station->id, station->name, station->district));
    return !std::ranges::all_of(std::views::split(wanted, ' '),
                                [&](auto word) { return text.contains(std::string_view(word)); });
  });
  return stations;
}

std::size_t remove_retired(std::vector<StationPtr>& stations) {
  return std::erase_if(stations, [](const StationPtr& station) { return station->retired; });
}

Result<> keep_status(Call& call, std::vector<StationPtr>& stations, std::string_view name) {
  const auto* named = std::ranges::find(kStatusNames, name);
  if (named == kStatusNames.end())
    return refuse_field(kBadValue, "estado", "must be activa, silenciosa or nunca, not " + excerpt(name));
  const auto wanted = static_cast<store::Status>(named - kStatusNames.begin());
  const auto overviews = TRY(call.network.census.read(call.work, stations, Detail::kStatus));
  const Instant now = current_time();
  std::vector<StationPtr> kept;
  for (std::size_t i = 0; i < stations.size(); ++i) {
    if (overviews[i]->status(now) == wanted) kept.push_back(stations[i]);
  }
  stations = std::move(kept);
  return {};
}

/// A station's place in an order. Nothing if it lacks what the order goes by.
using Rank = std::optional<std::variant<double, std::string>>;

template <Measure kWanted>
Rank rank_by_current(const Station& /*station*/, const Overview* overview) {
  return overview->current ? Rank((*overview->current)[kWanted]) : std::nullopt;
}

struct Order {
  std::string_view name;
  /// Nothing if it needs no overview, and is given null.
  std::optional<Detail> detail;
  Rank (*rank)(const Station&, const Overview*);
};

constexpr std::array<Order, 8> kOrders{{
    {"id", {}, [](const Station& station, const Overview*) -> Rank { return station.id; }},
    {"nombre", {}, [](const Station& station, const Overview*) -> Rank { return fold(station.name); }},
    {"altitud",
     {},
     [](const Station& station, const Overview*) -> Rank { return std::optional<double>(station.altitude); }},
    {"temperatura", Detail::kValues, rank_by_current<Measure::kTemperature>},
    {"humedad", Detail::kValues, rank_by_current<Measure::kHumidity>},
    {"viento", Detail::kValues, rank_by_current<Measure::kWindSpeed>},
    {"lluvia", Detail::kStatus,
     [](const Station&, const Overview* overview) {
       return overview->today ? Rank(overview->today->rain) : std::nullopt;
     }},
    {"ultima", Detail::kStatus,
     [](const Station&, const Overview* overview) -> Rank {
       if (!overview->last_heard) return std::nullopt;
       return static_cast<double>(overview->last_heard->time_since_epoch().count());
     }},
}};

Result<> sort_stations(Call& call, std::vector<StationPtr>& stations, std::string_view name) {
  const bool descends = name.starts_with('-');
  const auto* order = std::ranges::find(kOrders, name.substr(descends ? 1 : 0), &Order::name);
  if (order == kOrders.end()) {
    return refuse_field(
        kBadValue, "orden",
        "must be id, nombre, altitud, temperatura, humedad, viento, lluvia or ultima, not " + excerpt(name));
  }
  std::vector<store::Census::OverviewPtr> overviews(stations.size());
  if (order->detail) overviews = TRY(call.network.census.read(call.work, stations, *order->detail));
  std::vector<std::pair<Rank, StationPtr>> ranked;
  for (std::size_t i = 0; i < stations.size(); ++i)
    ranked.emplace_back(order->rank(*stations[i], overviews[i].get()), stations[i]);
  std::ranges::stable_sort(ranked, [&](const auto& a, const auto& b) {
    if (!a.first || !b.first) return a.first.has_value() && !b.first;
    return descends ? *b.first < *a.first : *a.first < *b.first;
  });
  for (std::size_t i = 0; i < stations.size(); ++i) stations[i] = ranked[i].second;
  return {};
}

/// Where the page that has the station begins; the first, if none has it.
std::size_t page_with(std::span<const StationPtr> stations, std::string_view id, std::size_t page_size) {
  auto found = std::ranges::find(stations, id, &Station::id);
  if (found == stations.end()) {
    found = std::ranges::find_if(
        stations, [&](const StationPtr& station) { return sibila::equals_ignoring_case(station->id, id); });
  }
  if (found == stations.end()) return 0;
  return static_cast<std::size_t>(found - stations.begin()) / page_size * page_size;
}

}  // namespace

Reply list_stations(Call& call) {
  const http::Fields& query = call.request.query;
  auto skip = static_cast<std::size_t>(TRY(call.number("desde", 0, kAnyCount)).value_or(0));
  const auto limit = static_cast<std::size_t>(TRY(call.number("limite", 1, kAnyCount)).value_or(kAnyCount));
  std::vector<StationPtr> stations = TRY(search_stations(call));
  if (!TRY(call.flag("retiradas"))) remove_retired(stations);
  if (const auto status = query.find("estado")) TRY(keep_status(call, stations, *status));
  if (const auto order = query.find("orden")) TRY(sort_stations(call, stations, *order));
  if (const auto id = query.find("con")) skip = page_with(stations, *id, limit);

  const std::span rest = std::span(stations).subspan(std::min(skip, stations.size()));
  const std::vector<Overview> page =
      TRY(store::read_overviews(call.work, rest.first(std::min(limit, rest.size())), Detail::kTrend));
  http::Response response =
      call.reply(to_array(page, [](const Overview& overview) { return encode(overview); }));
  response.headers.pairs.emplace_back("X-Total-Count", std::to_string(stations.size()));
  response.headers.pairs.emplace_back("X-Offset", std::to_string(skip));
  return response;
}

Reply count_stations(Call& call) {
  std::vector<StationPtr> stations = TRY(search_stations(call));
  const std::size_t retired = remove_retired(stations);
  const auto overviews = TRY(call.network.census.read(call.work, stations, Detail::kStatus));
  const Instant now = current_time();
  const auto count = [&](store::Status status) {
    return std::ranges::count_if(overviews,
                                 [&](const auto& overview) { return overview->status(now) == status; });
  };
  return call.reply(Object()
                        .add("total", stations.size())
                        .add("activas", count(store::Status::kLive))
                        .add("silenciosas", count(store::Status::kSilent))
                        .add("nunca", count(store::Status::kNeverHeard))
                        .add("retiradas", retired)
                        .done());
}

Reply get_extremes(Call& call) {
  std::optional<Date> day;
  if (const std::optional<std::string_view> given = call.request.query.find("dia")) {
    day = parse_day(*given);
    if (!day) return refuse_field(kBadValue, "dia", "must be like 2026-11-15, not " + excerpt(*given));
  }
  Thresholds thresholds = call.network.settings.thresholds;
  for (std::size_t i = 0; i < kExtremes.size(); ++i)
    thresholds[i] = TRY(call.decimal(kExtremes[i].field)).value_or(thresholds[i]);
  const auto limit =
      static_cast<std::size_t>(TRY(call.number("limite", 1, kAnyCount)).value_or(kUsualExceedances));

  std::vector<StationPtr> stations = TRY(call.network.directory.list(call.work));
  remove_retired(stations);
  const store::Exceedances found = TRY(store::find_exceedances(call.work, stations, day, thresholds));
  Object all;
  for (std::size_t i = 0; i < kExtremes.size(); ++i) {
    const Json listed = to_array(std::span(found[i]).first(std::min(limit, found[i].size())),
                                 [](const store::Exceedance& one) {
                                   return Object()
                                       .add("estacionId", one.station->id)
                                       .add("nombre", one.station->name)
                                       .add("dia", format_day(one.day))
                                       .add("valor", one.value)
                                       .done();
                                 });
    all.add(
        kExtremes[i].field,
        Object().add("umbral", thresholds[i]).add("total", found[i].size()).add("estaciones", listed).done());
  }
  return call.reply(all.done());
}

}  // namespace pulso::api
