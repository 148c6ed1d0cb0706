#include "cli/destination.h"

#include <boost/json/parse.hpp>

#include "api/output.h"
#include "base/time_zone.h"
#include "cli/commands.h"
#include "http/client.h"

namespace pulso::cli {
namespace {

namespace json = boost::json;

class DatabaseDestination final : public Destination {
 public:
  explicit DatabaseDestination(std::unique_ptr<api::Network> network) : network_(std::move(network)) {
    limits = network_->settings.limits;
    retention = network_->settings.retention;
  }

  Result<StationPtr> find(const std::string& id) override { return network_->directory.find(work_, id); }
  Result<> add(const Station& station) override {
    TRY(network_->directory.add(work_, station));
    return {};
  }
  Result<std::vector<store::Import>> imports(const Station& station) override {
    return store::list_imports(work_, station);
  }
  Result<store::Tally> record(const StationPtr& station, std::span<const Reading> readings,
                              const std::optional<ImportLabel>& label) override {
    std::vector<store::Upload> uploads{{station, {readings.begin(), readings.end()}}};
    if (label) return network_->import_part(work_, std::move(uploads), label->id, label->file);
    return network_->recorder.record(work_, std::move(uploads));
  }

 private:
  std::unique_ptr<api::Network> network_;
  store::Work work_{network_->database};
};

class UrlDestination final : public Destination {
 public:
  UrlDestination(std::string url, std::string key) : url_(std::move(url)), key_(std::move(key)) {}

  Result<> read_settings() {
    return ask("/api/info", "", [&](const json::value& info) {
      retention.span = std::chrono::days(info.at("retentionDays").to_number<int>());
      for (const MeasureInfo& measure : kMeasures) {
        const json::value& range = info.at("limits").at(measure.field);
        limits[measure.measure] = {range.at("min").to_number<double>(), range.at("max").to_number<double>()};
      }
    });
  }

  Result<StationPtr> find(const std::string& id) override {
    Station station{.id = id};
    std::string zone_name;
    const Result<> asked = ask("/api/estaciones/" + id, "", [&](const json::value& reply) {
      station.id = reply.at_pointer("/data/estacion/estacionId").as_string();
      zone_name = reply.at_pointer("/data/estacion/zona").as_string();
      station.retired = reply.at_pointer("/data/estacion/retirada").as_bool();
    });
    if (!asked && status_ == 404) return nullptr;
    TRY(asked);
    const std::optional<Zone> zone = sibila::find_time_zone(zone_name);
    if (!zone) return invalid("Station {} is in {}, which this machine's tzdata lacks", id, zone_name);
    station.zone = *zone;
    return std::make_shared<const Station>(std::move(station));
  }

  Result<> add(const Station& station) override {
    return ask("/api/estaciones", api::encode(station).text, [](const json::value&) {});
  }

  Result<std::vector<store::Import>> imports(const Station& station) override {
    std::vector<store::Import> made;
    TRY(ask("/api/estaciones/" + station.id + "/importaciones", "", [&](const json::value& reply) {
      for (const json::value& one : reply.at("data").as_array()) {
        const auto text = [&](const char* name) { return std::string(one.at(name).as_string()); };
        const auto time = [&](const char* name) { return parse_instant(text(name), station.zone).value(); };
        made.push_back({text("importacionId"), text("archivo"), time("ts"), {time("from"), time("to")}});
      }
    }));
    return made;
  }

  Result<store::Tally> record(const StationPtr& station, std::span<const Reading> readings,
                              const std::optional<ImportLabel>& label) override {
    const std::string query =
        label ? fmt::format("?importacion={}&archivo={}", label->id, http::escape(label->file)) : "";
    const api::Json body =
        api::to_array(readings, [&](const Reading& one) { return api::encode(station->id, {one}); });
    store::Tally tally;
    TRY(ask("/api/lecturas" + query, body.text, [&](const json::value& reply) {
      tally = {reply.at_pointer("/data/nuevas").to_number<std::size_t>(),
               reply.at_pointer("/data/antiguas").to_number<std::size_t>()};
    }));
    return tally;
  }

 private:
  /// `read` may throw at a reply of the wrong shape.
  Result<> ask(const std::string& path, const std::string& body,
               const std::function<void(const json::value&)>& read) {
    status_ = 0;
    const http::Response response = TRY(http::fetch(url_ + path, key_, body));
    status_ = response.status;
    try {
      const json::value reply = json::parse(response.body);
      if (status_ >= 300) {
        return invalid("{} answers: {}{}", url_, std::string_view(reply.at("error").as_string()),
                       status_ == 401 ? " (give it with --key or PULSO_KEY)" : "");
      }
      read(reply);
    } catch (const std::exception&) {
      return invalid("{} does not answer as Pulso does (HTTP {} for {})", url_, status_, path);
    }
    return {};
  }

  std::string url_;
  std::string key_;
  int status_ = 0;
};

}  // namespace

Result<std::unique_ptr<Destination>> open_database(const api::NetworkSettings& settings) {
  Result<std::unique_ptr<api::Network>> network = api::Network::open(settings);
  if (network) {
    if (const std::string& notice = (*network)->database.notice; !notice.empty()) say(notice);
    return std::make_unique<DatabaseDestination>(*std::move(network));
  }
  if (network.error().code == ErrorCode::kIo)
    network.error().message += ". If Pulso is running on it, import with --url";
  return sibila::Failure(network.error());
}

Result<std::unique_ptr<Destination>> open_url(std::string url, std::string key) {
  if (url.ends_with('/')) url.pop_back();
  auto destination = std::make_unique<UrlDestination>(std::move(url), std::move(key));
  TRY(destination->read_settings());
  return destination;
}

}  // namespace pulso::cli
