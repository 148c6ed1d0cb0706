#include "tools/bench/workload.h"

#include "base/text.h"
#include "ring/token.h"

namespace sibila::tools {
namespace {

constexpr std::uint64_t kReadingsPerDay = 288;
constexpr Date kFirstDay = std::chrono::year(2026) / 1 / 1;

struct Reading {
  Reading(const Workload::Data& data, std::uint64_t row)
      : station(fmt::format("ST-{:06}", row % data.stations)),
        time(kFirstDay + std::chrono::minutes(5) * static_cast<std::int64_t>(row / data.stations)),
        temperature(static_cast<double>(row * 7 % 400) / 10),
        humidity(static_cast<double>(row * 13 % 1000) / 10) {}

  Date day() const { return std::chrono::floor<std::chrono::days>(time); }

  std::string station;
  Instant time;
  double temperature;
  double humidity;
};

class Ingest final : public Workload {
 public:
  Ingest(Data data, Prepared insert) : data_(std::move(data)), insert_(std::move(insert)) {}

  Statement statement(std::uint64_t operation) const override {
    const Reading reading(data_, data_.first_row + operation);
    return insert_.bind(reading.station, reading.day(), reading.time, reading.temperature, reading.humidity);
  }

  Result<> check(std::uint64_t /*operation*/, const Rows& rows) const override {
    return rows.empty() ? Result<>() : invalid("An insert returned rows");
  }

 private:
  Data data_;
  Prepared insert_;
};

class Latest final : public Workload {
 public:
  Latest(Data data, Prepared select) : data_(std::move(data)), select_(std::move(select)) {}

  Statement statement(std::uint64_t operation) const override {
    const Reading reading = expected(operation);
    return select_.bind(reading.station, reading.day());
  }

  Result<> check(std::uint64_t operation, const Rows& rows) const override {
    const Reading reading = expected(operation);
    if (rows.size() == 1 && rows[0].get<Instant>(0) == reading.time &&
        rows[0].get<double>(1) == reading.temperature && rows[0].get<double>(2) == reading.humidity) {
      return {};
    }
    return invalid("Wrong latest row for station {}: was the ingest run with the same --rows and --stations?",
                   reading.station);
  }

 private:
  /// The newest row in the partition of a row that is picked at random.
  Reading expected(std::uint64_t operation) const {
    const std::uint64_t picked =
        data_.first_row + static_cast<std::uint64_t>(ring::token_of(big_endian(operation))) % data_.rows;
    const std::uint64_t station = picked % data_.stations;
    const std::uint64_t last_of_day = (picked / data_.stations / kReadingsPerDay + 1) * kReadingsPerDay - 1;
    const std::uint64_t last_written = (data_.first_row + data_.rows - 1 - station) / data_.stations;
    return {data_, std::min(last_of_day, last_written) * data_.stations + station};
  }

  Data data_;
  Prepared select_;
};

}  // namespace

Result<std::unique_ptr<Workload>> ingest_workload(Session& session, const Workload::Data& data) {
  const std::string keyspace = quote(data.keyspace, '"');
  TRY(
      session.execute(fmt::format("CREATE KEYSPACE IF NOT EXISTS {} WITH replication = {{'class': "
                                  "'SimpleStrategy', 'replication_factor': 1}}",
                                  keyspace)));
  TRY(session.execute(fmt::format(
      "CREATE TABLE IF NOT EXISTS {}.readings (station text, day date, ts timestamp, temperature double, "
      "humidity double, PRIMARY KEY ((station, day), ts)) WITH CLUSTERING ORDER BY (ts DESC)",
      keyspace)));
  return std::make_unique<Ingest>(
      data, TRY(session.prepare(fmt::format("INSERT INTO {}.readings (station, day, ts, temperature, "
                                            "humidity) VALUES (?, ?, ?, ?, ?) USING TTL 2592000",
                                            keyspace))));
}

Result<std::unique_ptr<Workload>> latest_workload(Session& session, const Workload::Data& data) {
  return std::make_unique<Latest>(
      data, TRY(session.prepare(fmt::format(
                "SELECT ts, temperature, humidity FROM {}.readings WHERE station = ? AND day = ? LIMIT 1",
                quote(data.keyspace, '"')))));
}

}  // namespace sibila::tools
