// The six main workloads on RocksDB alone, with no network, protocol or CQL: a row is one key and one value.
// Prints their operations per second of CPU, as JSON.
#include <ctime>
#include <functional>
#include <iostream>
#include <thread>

#include <rocksdb/cache.h>
#include <rocksdb/db.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/slice_transform.h>
#include <rocksdb/table.h>

#include "base/result.h"
#include "tools/bench/dataset.h"
#include "types/scalar.h"

namespace sibila {
namespace {

/// Writes reach the log in groups, as those of the requests in flight can.
constexpr std::uint32_t kGroup = 128;
constexpr std::size_t kPartitionKeySize = 12;

enum class Table : std::uint32_t { kReadings, kCounters, kSensors };

Bytes partition_key(Table table, std::uint64_t partition) {
  return big_endian(std::to_underlying(table)) + big_endian(tools::scatter(partition));
}

std::unique_ptr<rocksdb::DB> open(const std::string& folder) {
  rocksdb::BlockBasedTableOptions table;
  table.block_cache = rocksdb::NewLRUCache(512 << 20);
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
  rocksdb::Options options;
  options.create_if_missing = true;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  options.compression = rocksdb::kLZ4Compression;
  options.prefix_extractor.reset(rocksdb::NewFixedPrefixTransform(kPartitionKeySize));
  options.allow_concurrent_memtable_write = false;
  options.memtable_insert_with_hint_prefix_extractor = options.prefix_extractor;
  options.memtable_prefix_bloom_size_ratio = 0.02;
  options.memtable_whole_key_filtering = true;
  rocksdb::DB* database = nullptr;
  SIBILA_CHECK(rocksdb::DB::Open(options, folder, &database).ok());
  return std::unique_ptr<rocksdb::DB>(database);
}

class Floor {
 public:
  Floor(const std::string& folder, tools::Dataset data) : database_(open(folder)), data_(std::move(data)) {}

  void ingest(std::uint64_t row) {
    const auto weather = tools::weather_at(row % data_.stations, data_.time_of(row / data_.stations));
    put(row_key(row), types::encode_double(weather.temperature) + types::encode_double(weather.humidity) +
                          types::encode_double(weather.pressure));
  }

  void read_newest(std::uint64_t operation, std::uint64_t count) {
    const std::unique_ptr<rocksdb::Iterator> rows(database_->NewIterator({}));
    const Bytes partition = row_key(any_row(operation)).substr(0, kPartitionKeySize);
    rows->Seek(partition);
    while (--count > 0 && rows->Valid()) rows->Next();
    SIBILA_CHECK(rows->Valid() && rows->key().starts_with(partition));
  }

  void read_point(std::uint64_t operation) { SIBILA_CHECK(get(row_key(any_row(operation)))); }

  void increment(std::uint64_t operation) {
    const Bytes key = partition_key(Table::kCounters, operation % data_.stations);
    put(key, types::encode_bigint(get(key) ? types::decode_integer(value_) + 1 : 1));
  }

  void insert_if_absent(std::uint64_t operation) {
    const Bytes key = partition_key(Table::kSensors, operation);
    SIBILA_CHECK(!get(key));
    put(key, tools::station_name(operation % data_.stations));
  }

  /// Returns once the compactions that follow have ended.
  void flush() {
    write_group();
    SIBILA_CHECK(database_->Flush({}).ok());
    while (property("rocksdb.compaction-pending") + property("rocksdb.num-running-compactions") > 0)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }

 private:
  std::uint64_t any_row(std::uint64_t operation) const { return tools::scatter(operation) % data_.rows; }

  /// Newest first.
  Bytes row_key(std::uint64_t row) const {
    const std::uint64_t reading = row / data_.stations;
    const std::uint64_t partition = reading / data_.readings_per_day * data_.stations + row % data_.stations;
    return partition_key(Table::kReadings, partition) + big_endian(~reading);
  }

  bool get(const Bytes& key) { return database_->Get({}, key, &value_).ok(); }

  void put(const Bytes& key, const Bytes& value) {
    SIBILA_CHECK(group_.Put(key, value).ok());
    if (group_.Count() == kGroup) write_group();
  }

  void write_group() {
    SIBILA_CHECK(database_->Write({}, &group_).ok());
    group_.Clear();
  }

  std::uint64_t property(const char* name) {
    std::uint64_t value = 0;
    SIBILA_CHECK(database_->GetIntProperty(name, &value));
    return value;
  }

  std::unique_ptr<rocksdb::DB> database_;
  tools::Dataset data_;
  rocksdb::WriteBatch group_;
  Bytes value_;
};

double cpu_seconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

double measure_ingest(Floor& floor, std::uint64_t rows) {
  const double start = cpu_seconds();
  for (std::uint64_t row = 0; row < rows; ++row) floor.ingest(row);
  floor.flush();
  return static_cast<double>(rows) / (cpu_seconds() - start);
}

/// After as long a warm-up.
double measure(Floor& floor, double seconds, const std::function<void(std::uint64_t)>& operate) {
  std::uint64_t next = 0;
  const auto run = [&] {
    const double start = cpu_seconds();
    const std::uint64_t first = next;
    while (next % kGroup != 0 || cpu_seconds() - start < seconds) operate(next++);
    floor.flush();
    return static_cast<double>(next - first) / (cpu_seconds() - start);
  };
  run();
  return run();
}

void measure_all(const std::string& folder, const tools::Dataset& data, double seconds) {
  Floor floor(folder, data);
  fmt::print(R"({{"ingest": {:.0f})", measure_ingest(floor, data.rows));
  const auto print = [&](std::string_view name, const std::function<void(std::uint64_t)>& operate) {
    fmt::print(R"(, "{}": {:.0f})", name, measure(floor, seconds, operate));
  };
  print("latest", [&](std::uint64_t operation) { floor.read_newest(operation, 1); });
  print("point", [&](std::uint64_t operation) { floor.read_point(operation); });
  print("slice", [&](std::uint64_t operation) { floor.read_newest(operation, data.readings_per_day); });
  print("counter", [&](std::uint64_t operation) { floor.increment(operation); });
  print("conditional", [&](std::uint64_t operation) { floor.insert_if_absent(operation); });
  fmt::print("}}\n");
}

}  // namespace
}  // namespace sibila

int main(int argc, char** argv) try {
  if (argc != 5) {
    std::cerr << "Usage: rocksdb_floor NEW_FOLDER STATIONS ROWS SECONDS\nThe rows must be whole days.\n";
    return 2;
  }
  sibila::measure_all(argv[1], {.stations = std::stoull(argv[2]), .rows = std::stoull(argv[3])},
                      std::stod(argv[4]));
} catch (const std::exception& error) {
  std::cerr << "rocksdb_floor: " << error.what() << '\n';
  return 1;
}
