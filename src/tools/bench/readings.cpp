// The workloads on the tables of readings. They check a reply's bytes as they came, since decoding each
// value would cost the generator more than the read costs the server.
#include <algorithm>
#include <charconv>

#include "ring/token.h"
#include "session/access.h"
#include "tools/bench/content.h"
#include "tools/bench/makers.h"
#include "types/scalar.h"

namespace sibila::tools {
namespace {

constexpr std::uint64_t kSliceRows = 288;
constexpr std::string_view kReadingColumns = "ts, temperature, humidity, pressure";

ByteReader cells_of(const Rows& reply) {
  return ByteReader(session::Access::answer(reply).rows.data);
}

template <typename T>
bool take_equal(ByteReader& cells, T value) {
  return cells.take_big_endian<std::int32_t>() == sizeof value &&
         cells.take_big_endian<std::uint64_t>() == std::bit_cast<std::uint64_t>(value) && cells.ok();
}

bool take_weather(ByteReader& cells, std::uint64_t station, Instant time) {
  const Weather weather = weather_at(station, time);
  return take_equal(cells, weather.temperature) && take_equal(cells, weather.humidity) &&
         take_equal(cells, weather.pressure);
}

/// Consecutive readings of one station, within a day.
struct Stretch {
  std::uint64_t station;
  std::uint64_t newest;
  std::uint64_t count = 1;
};

/// One statement, prepared for each of the tables.
class PerTable {
 public:
  /// In `cql`, {0} is the table, {1} the columns of a reading and {2} the TTL.
  Result<> prepare(Session& session, const Dataset& data, std::string_view cql) {
    for (std::uint64_t table = 0; table < data.tables; ++table) {
      prepared_.push_back(TRY(session.prepare(
          fmt::format(fmt::runtime(cql), data.readings_table(table), kReadingColumns, data.ttl_seconds))));
    }
    return {};
  }

  const Prepared& operator[](std::uint64_t station) const { return prepared_[station % prepared_.size()]; }

 private:
  std::vector<Prepared> prepared_;
};

class Ingest : public Workload {
 public:
  using Workload::Workload;

  Result<> set_up() override {
    TRY(make_keyspace());
    for (std::uint64_t table = 0; table < data().tables; ++table) {
      TRY(make_table(data().readings_table(table),
                     "(station text, day date, ts timestamp, temperature double, humidity double, pressure "
                     "double, PRIMARY KEY ((station, day), ts)) WITH CLUSTERING ORDER BY (ts DESC) AND"));
    }
    return {};
  }

  Result<> prepare() override {
    return insert_.prepare(session(), data(),
                           "INSERT INTO {0} (station, day, {1}) VALUES (?, ?, ?, ?, ?, ?) USING TTL {2}");
  }

  Statement statement(Step step) const override { return write(data().first_row + step.operation); }
  bool is_right(Step /*step*/, const Rows& reply) const override { return reply.empty(); }

  Statement write(std::uint64_t row) const {
    const std::uint64_t station = row % data().stations;
    const std::uint64_t reading = row / data().stations;
    const Instant time = data().time_of(reading);
    const Weather weather = weather_at(station, time);
    return insert_[station].bind(station_name(station), data().day_of(reading), time, weather.temperature,
                                 weather.humidity, weather.pressure);
  }

 private:
  PerTable insert_;
};

/// Writes all the rows that reads expect, a day after another. Past the last partition it starts again.
class Backfill final : public Ingest {
 public:
  using Ingest::Ingest;

  Statement statement(Step step) const override {
    const std::uint64_t partition = step.operation % data().partitions();
    const std::uint64_t station = partition % data().stations;
    const std::uint64_t first = partition / data().stations * data().readings_per_day;
    const std::uint64_t end = std::min(first + data().readings_per_day, data().readings_of(station));
    std::vector<Statement> writes;
    for (std::uint64_t reading = first; reading < end; ++reading)
      writes.push_back(write(reading * data().stations + station));
    return Statement::batch(BatchKind::kUnlogged, std::move(writes));
  }
};

/// Reads a stretch of one partition.
class StretchRead : public Workload {
 public:
  StretchRead(Session& session, const Dataset& data, std::string_view restriction)
      : Workload(session, data),
        cql_("SELECT {1} FROM {0} WHERE station = ? AND day = ? " + std::string(restriction)) {}

  Result<> prepare() override { return select_.prepare(session(), data(), cql_); }

  bool is_right(Step step, const Rows& reply) const override {
    const Stretch wanted = stretch(step.operation);
    ByteReader cells = cells_of(reply);
    for (std::uint64_t age = 0; age < wanted.count; ++age) {
      const Instant time = data().time_of(wanted.newest - age);
      if (!take_equal(cells, time) || !take_weather(cells, wanted.station, time)) return false;
    }
    return cells.at_end();
  }

 protected:
  virtual Stretch stretch(std::uint64_t operation) const = 0;

  std::uint64_t random_bits(std::uint64_t operation) const { return scatter(data().seed + operation); }
  Stretch at_row(std::uint64_t row) const { return {row % data().stations, row / data().stations}; }
  Stretch any_row(std::uint64_t operation) const { return at_row(random_bits(operation) % data().end_row()); }

  /// The newest reading in the partition of this one.
  std::uint64_t last_of_day(const Stretch& one) const {
    const std::uint64_t width = data().readings_per_day;
    return std::min((one.newest / width + 1) * width, data().readings_of(one.station)) - 1;
  }

  template <typename... Times>
  Statement read(const Stretch& wanted, Times... times) const {
    return select_[wanted.station].bind(station_name(wanted.station), data().day_of(wanted.newest), times...);
  }

 private:
  std::string cql_;
  PerTable select_;
};

class LatestRead final : public StretchRead {
 public:
  LatestRead(Session& session, const Dataset& data) : StretchRead(session, data, "LIMIT 1") {}

  Statement statement(Step step) const override { return read(any_row(step.operation)); }

 private:
  Stretch stretch(std::uint64_t operation) const override {
    const Stretch picked = any_row(operation);
    return {picked.station, last_of_day(picked)};
  }
};

class PointRead : public StretchRead {
 public:
  PointRead(Session& session, const Dataset& data) : StretchRead(session, data, "AND ts = ?") {}

  Statement statement(Step step) const override {
    const Stretch wanted = stretch(step.operation);
    return read(wanted, data().time_of(wanted.newest));
  }

 private:
  Stretch stretch(std::uint64_t operation) const override { return any_row(operation); }
};

class SliceRead final : public StretchRead {
 public:
  SliceRead(Session& session, const Dataset& data) : StretchRead(session, data, "AND ts >= ? AND ts <= ?") {}

  Statement statement(Step step) const override {
    const Stretch wanted = stretch(step.operation);
    return read(wanted, data().time_of(wanted.newest + 1 - wanted.count), data().time_of(wanted.newest));
  }

 private:
  /// It is shorter than kSliceRows only where the whole partition is.
  Stretch stretch(std::uint64_t operation) const override {
    const Stretch picked = any_row(operation);
    const std::uint64_t first_of_day = picked.newest - picked.newest % data().readings_per_day;
    const std::uint64_t newest = std::min(picked.newest + kSliceRows - 1, last_of_day(picked));
    return {picked.station, newest, std::min(kSliceRows, newest - first_of_day + 1)};
  }
};

/// A write gives its row the values that it had, so that a read has one right answer in any order.
class SkewedMix final : public PointRead {
 public:
  SkewedMix(Session& session, const Dataset& data) : PointRead(session, data), writer_(session, data) {}

  Result<> prepare() override {
    TRY(writer_.prepare());
    return PointRead::prepare();
  }

  Statement statement(Step step) const override {
    return writes(step) ? writer_.write(skewed_row(step.operation)) : PointRead::statement(step);
  }

  bool is_right(Step step, const Rows& reply) const override {
    return writes(step) ? reply.empty() : PointRead::is_right(step, reply);
  }

 private:
  static bool writes(Step step) { return step.operation % 2 == 1; }

  std::uint64_t skewed_row(std::uint64_t operation) const {
    return scatter(skewed_choice(random_bits(operation), data().end_row())) % data().end_row();
  }

  Stretch stretch(std::uint64_t operation) const override { return at_row(skewed_row(operation)); }

  Ingest writer_;
};

class FullScan final : public Workload {
 public:
  using Workload::Workload;

  Result<> prepare() override {
    expected_rows_.resize(data().tables * kScanRanges);
    for (std::uint64_t station = 0; station < data().stations; ++station) {
      const std::uint64_t readings = data().readings_of(station);
      for (std::uint64_t first = 0; first < readings; first += data().readings_per_day) {
        expected_rows_[range_of(station, data().day_of(first)) * data().tables + station % data().tables] +=
            std::min(data().readings_per_day, readings - first);
      }
    }
    return select_.prepare(
        session(), data(),
        "SELECT station, {1} FROM {0} WHERE token(station, day) >= ? AND token(station, day) <= ?");
  }

  Statement statement(Step step) const override {
    const std::uint64_t first = step.operation / data().tables % kScanRanges * kRangeWidth;
    return select_[step.operation].bind(static_cast<std::int64_t>(first),
                                        static_cast<std::int64_t>(first + kRangeWidth - 1));
  }

  /// Rows that a later ingest has added are checked, but not counted.
  bool is_right(Step step, const Rows& reply) const override {
    std::uint64_t found = 0;
    for (ByteReader cells = cells_of(reply); !cells.at_end();) {
      const BytesView name = cells.take_value().value_or("");
      const BytesView stamp = cells.take_value().value_or("");
      if (!name.starts_with("ST-") || stamp.size() != sizeof(Instant)) return false;
      std::uint64_t station = 0;
      std::from_chars(name.begin() + 3, name.end(), station);
      const Instant time{std::chrono::milliseconds(load_big_endian<std::int64_t>(stamp.data()))};
      if (!take_weather(cells, station, time)) return false;
      if (data().reading_at(time) * data().stations + station < data().end_row()) ++found;
    }
    return found == expected_rows_[step.operation % expected_rows_.size()];
  }

 private:
  static constexpr std::uint64_t kRangeWidth = UINT64_MAX / kScanRanges + 1;

  static std::uint64_t range_of(std::uint64_t station, Date day) {
    const Bytes name = station_name(station);
    const Bytes date = types::encode_date(static_cast<std::int32_t>(day.time_since_epoch().count()));
    const std::array<BytesView, 2> key{name, date};
    return static_cast<std::uint64_t>(ring::token_of(ring::compose_partition_key(key))) / kRangeWidth;
  }

  PerTable select_;
  std::vector<std::uint64_t> expected_rows_;  ///< By operation.
};

}  // namespace

std::unique_ptr<Workload> make_ingest(Session& session, const Dataset& data) {
  return std::make_unique<Ingest>(session, data);
}

std::unique_ptr<Workload> make_backfill(Session& session, const Dataset& data) {
  return std::make_unique<Backfill>(session, data);
}

std::unique_ptr<Workload> make_latest(Session& session, const Dataset& data) {
  return std::make_unique<LatestRead>(session, data);
}

std::unique_ptr<Workload> make_point(Session& session, const Dataset& data) {
  return std::make_unique<PointRead>(session, data);
}

std::unique_ptr<Workload> make_slice(Session& session, const Dataset& data) {
  return std::make_unique<SliceRead>(session, data);
}

std::unique_ptr<Workload> make_mix(Session& session, const Dataset& data) {
  return std::make_unique<SkewedMix>(session, data);
}

std::unique_ptr<Workload> make_scan(Session& session, const Dataset& data) {
  return std::make_unique<FullScan>(session, data);
}

}  // namespace sibila::tools
