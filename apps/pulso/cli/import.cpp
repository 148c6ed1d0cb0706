#include <cmath>
#include <iostream>

#include "api/json.h"
#include "base/file.h"
#include "base/time_zone.h"
#include "cli/commands.h"
#include "cli/destination.h"
#include "cli/import_report.h"
#include "store/keys.h"

namespace pulso::cli {
namespace {

/// A part ends with a day if it can, since a day that has expired is summarised from one part alone.
constexpr std::size_t kUsualPart = 2000;
constexpr std::size_t kLargestPart = 25'000;

struct ImportArguments {
  std::string file;
  exports::Options options;
  api::NetworkSettings network;
  std::string url;
  std::string key;
  bool expires = false;
  bool dry_run = false;
  bool json = false;
  bool verbose = false;
};

Result<> check_id(const std::string& id) {
  if (!is_station_id(id))
    return invalid("{} cannot be a station's id, which has {}", api::excerpt(id), kStationIdRule);
  return {};
}

Result<exports::Export> read(const ImportArguments& arguments, Destination* destination) {
  exports::Options options = arguments.options;
  options.limits = destination != nullptr ? destination->limits : arguments.network.limits;
  options.latest = current_time() + store::kClockTolerance;
  if (destination != nullptr && !options.station.empty()) {
    if (const StationPtr station = TRY(destination->find(options.station)))
      options.fallback_zone = station->zone.name();
  }
  for (const Station& station : default_network()) {
    if (destination == nullptr && station.id == options.station) options.fallback_zone = station.zone.name();
  }
  std::error_code unsized;
  if (const auto size = std::filesystem::file_size(arguments.file, unsized);
      !unsized && size > exports::kLargestFile)
    return invalid("{} is over {} MiB: split it", arguments.file, exports::kLargestFile >> 20);
  ProgressBar bar("Reading");
  return exports::read_export(TRY(sibila::read_file(arguments.file)), options,
                              [&](double done) { bar.show(done); });
}

Result<StationPtr> find_or_add(Destination& destination, const std::string& id,
                               const std::string& zone_name) {
  if (StationPtr station = TRY(destination.find(id))) {
    if (station->retired) return invalid("Station {} is retired", id);
    return station;
  }
  const std::optional<Zone> zone = sibila::find_time_zone(zone_name);
  if (!zone)
    return invalid("There is no station {}. To add it, give the IANA zone of its days, as in --zone {}", id,
                   kDefaultZone);
  const auto station = std::make_shared<const Station>(Station{.id = id, .name = id, .zone = *zone});
  TRY(destination.add(*station));
  say(fmt::format("Added station {}, with its days in {}", id, zone_name));
  return station;
}

std::size_t next_part(std::span<const Reading> readings, const Zone& zone) {
  if (readings.size() <= kUsualPart) return readings.size();
  const Instant next_day =
      start_of(local_day(readings[kUsualPart - 1].time, zone) + std::chrono::days(1), zone);
  const auto end = std::ranges::lower_bound(readings, next_day, {}, &Reading::time);
  return std::clamp(static_cast<std::size_t>(end - readings.begin()), kUsualPart, kLargestPart);
}

/// The id comes from the readings, so that the same import run again, or resumed, is the same import.
ImportLabel label_for(std::span<const Reading> readings, const std::string& path) {
  constexpr std::size_t kIdLength = 12;
  std::vector<double> numbers;
  for (const Reading& reading : readings) {
    numbers.push_back(static_cast<double>(reading.time.time_since_epoch().count()));
    for (const std::optional<double>& value : reading.values) numbers.push_back(value.value_or(HUGE_VAL));
  }
  const std::string digest =
      store::digest_of({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)});
  return {digest.substr(0, kIdLength), std::filesystem::path(path).filename().string()};
}

/// A file that is imported again in another zone is another import, and the rain of both counts.
Result<> name_overlapping_imports(Destination& destination, const Station& station, const ImportLabel& label,
                                  std::span<const Reading> readings) {
  const std::vector<store::Import> imports = TRY(destination.imports(station));
  for (const store::Import& other : imports) {
    if (other.id == label.id || !other.span.overlaps({readings.front().time, readings.back().time})) continue;
    say(fmt::format(
        "Station {0} also has {1} for some of this period, and rain that is in both may count twice. "
        "If that import was a mistake, delete it in the dashboard, or with "
        "DELETE /api/estaciones/{0}/importaciones/{2}",
        station.id, api::excerpt(other.file), other.id));
  }
  return {};
}

Result<store::Tally> store_all(const exports::Export& file, Destination& destination,
                               const ImportArguments& arguments) {
  std::vector<StationPtr> stations;
  std::size_t total = 0;
  for (const auto& [id, readings] : file.stations) {
    stations.push_back(TRY(find_or_add(destination, id, arguments.options.zone)));
    total += readings.size();
  }
  ProgressBar bar("Storing");
  store::Tally tally;
  std::size_t done = 0;
  auto next_station = stations.begin();
  for (const auto& [id, readings] : file.stations) {
    const StationPtr& station = *next_station++;
    std::optional<ImportLabel> label;
    if (!arguments.expires) label = label_for(readings, arguments.file);
    if (label && !readings.empty()) TRY(name_overlapping_imports(destination, *station, *label, readings));
    for (std::span rest(readings); !rest.empty();) {
      const std::size_t size = next_part(rest, station->zone);
      const store::Tally part = TRY(destination.record(station, rest.first(size), label));
      tally = {tally.added + part.added, tally.expired + part.expired};
      rest = rest.subspan(size);
      bar.show(static_cast<double>(done += size) / static_cast<double>(total));
    }
  }
  say(fmt::format("Stored {} new readings; {} were there already", tally.added,
                  total - tally.added - tally.expired));
  return tally;
}

std::size_t count_expired(const exports::Export& file, store::Retention retention) {
  const Instant now = current_time();
  std::size_t expired = 0;
  for (const auto& [id, readings] : file.stations) expired += retention.count_expired(readings, now);
  return expired;
}

bool is_new_folder(const std::string& target) {
  std::error_code error;
  return !target.contains("://") &&
         (!std::filesystem::exists(target, error) || std::filesystem::is_empty(target, error));
}

Result<> run_import(const ImportArguments& arguments) {
  if (!arguments.options.station.empty()) TRY(check_id(arguments.options.station));
  std::unique_ptr<Destination> destination;
  if (!arguments.url.empty()) {
    destination = TRY(open_url(arguments.url, arguments.key));
  } else if (!arguments.dry_run && !is_new_folder(arguments.network.database.target)) {
    destination = TRY(open_database(arguments.network));
  }
  const exports::Export file = TRY(read(arguments, destination.get()));
  for (const auto& [id, readings] : file.stations) TRY(check_id(id));
  explain(file, arguments.verbose);
  // A new database is made only now, so that a file which cannot be read leaves none behind.
  if (!destination && !arguments.dry_run) destination = TRY(open_database(arguments.network));

  store::Retention retention = destination ? destination->retention : arguments.network.retention;
  if (!arguments.expires) retention = store::Retention::for_ever();
  const std::size_t expired = arguments.dry_run ? count_expired(file, retention)
                                                : TRY(store_all(file, *destination, arguments)).expired;
  if (expired > 0) {
    say(fmt::format(
        "{} readings are older than the retention of {} days, so they feed the daily summaries only", expired,
        retention.span.count()));
  }
  if (arguments.dry_run && !arguments.json) std::cout << preview(file) << "Nothing was stored.\n";
  std::cout << figures(file, arguments.json) << '\n';
  return {};
}

void define_format(CLI::App& command, exports::Options& options) {
  const auto add = [&](const std::string& flag, std::string& target, const std::string& help) {
    return command.add_option(flag, target, help)->group("The file, where it is not found out unaided");
  };
  add("--encoding", options.encoding, "Such as utf-8, utf-16le or latin-1");
  add("--separator", options.separator, "Between the cells");
  add("--decimal", options.decimal, "The decimal mark");
  add("--date-order", options.date_order, "dmy, mdy or ymd");
  add("--time-column", options.time_column, "A column is given by name, or by number from 1");
  add("--date-column", options.date_column, "");
  for (const MeasureInfo& info : kMeasures) {
    const std::string_view name = exports::kFlagNames[info.measure];
    add(fmt::format("--{}-column", name), options.columns[info.measure], "");
    add(fmt::format("--{}-unit", name), options.units[info.measure], "");
  }
}

}  // namespace

Action define_import(CLI::App& command) {
  const auto arguments = std::make_shared<ImportArguments>();
  exports::Options& options = arguments->options;
  command
      .add_option("FILE", arguments->file, "An export of a console, a weather program or a weather service")
      ->required();
  command.add_option("--station", options.station, "The station's id; it is added if there is none");
  command.add_option("--station-column", options.station_column,
                     "For a file of several stations; with --station, only that one's rows are taken");
  command.add_option("--zone", options.zone,
                     "The IANA zone of the file's times, where it names none, and of a new station");
  command.add_option("--url", arguments->url, "A running Pulso, in place of --db");
  command.add_option("--key", arguments->key, "For --url: the station's key or the admin key")
      ->envname("PULSO_KEY");
  command.add_flag("--expire", arguments->expires,
                   "Keep the readings for the retention only, and of older ones only the daily summaries");
  command.add_flag("--dry-run", arguments->dry_run, "Show what would be stored");
  command.add_flag("--json", arguments->json, "Print {readings, skipped, first, last, min, max}");
  command.add_flag("--verbose", arguments->verbose, "List every row and value that is left out");
  define_format(command, options);
  define_network(command, arguments->network);
  command.footer(R"(Examples:
  pulso import export.csv --station ROOF --zone America/Lima --dry-run
  pulso import export.csv --station ROOF --zone America/Lima --db pulso-data
  pulso import network.csv --station-column station --url http://127.0.0.1:8080 --key KEY)");
  command.callback([&options] {
    if (options.station.empty() && options.station_column.empty())
      throw CLI::RequiredError("--station or --station-column");
  });
  return [arguments] { return run_import(*arguments); };
}

}  // namespace pulso::cli
