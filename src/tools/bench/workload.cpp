#include "tools/bench/workload.h"

#include <array>

#include "base/text.h"
#include "tools/bench/makers.h"
#include "tools/bench/table_model.h"

namespace sibila::tools {
namespace {

constexpr std::uint64_t kDefaultBlobs = 1000;

template <std::uint64_t kCount>
std::uint64_t always(const Dataset& /*data*/) {
  return kCount;
}

std::uint64_t one_for_each_row(const Dataset& data) {
  return data.rows;
}

std::uint64_t one_for_each_table(const Dataset& data) {
  return data.tables;
}

std::uint64_t one_for_each_partition(const Dataset& data) {
  return data.partitions();
}

template <const TableModel& kModel>
std::unique_ptr<Workload> make_write_of(Session& session, const Dataset& data) {
  return make_table_write(session, data, kModel);
}

template <const TableModel& kModel>
std::unique_ptr<Workload> make_read_of(Session& session, const Dataset& data) {
  return make_table_read(session, data, kModel);
}

constexpr WorkloadKind filling(WorkloadKind kind) {
  kind.fills = true;
  return kind;
}

constexpr std::array kWorkloadKinds{
    filling({"ingest", "Insert readings in order of time, with a TTL", make_ingest, one_for_each_row}),
    WorkloadKind{"backfill", "Insert the same rows, a partition to a batch", make_backfill,
                 one_for_each_partition, 4},
    WorkloadKind{"latest", "Read the newest row of a partition", make_latest, always<1'000'000>},
    WorkloadKind{"point", "Read one row, each as likely as another", make_point, always<1'000'000>},
    WorkloadKind{"slice", "Read 288 rows of a partition: a day's, by default", make_slice, always<20'000>},
    WorkloadKind{"mix", "Read and rewrite rows, half and half, a few of them very often", make_mix,
                 always<1'000'000>},
    WorkloadKind{"scan", "Read every row; an operation is 1/256 of a table", make_scan,
                 [](const Dataset& data) { return data.tables * kScanRanges; }, 8},
    WorkloadKind{"count", "count(*) of a table of readings", make_count, one_for_each_table, 1},
    WorkloadKind{"average", "avg() of its rows that pass a filter", make_average, one_for_each_table, 1},
    WorkloadKind{"counter", "Add one to a station's counter", make_counter, always<200'000>},
    WorkloadKind{"conditional", "INSERT IF NOT EXISTS, of a new key", make_conditional, always<100'000>},
    WorkloadKind{"cycle", "CREATE TABLE, insert, select, TRUNCATE and DROP, as a test suite does", make_cycle,
                 always<20>, 1},
    filling({"chat-write", "Post messages, most of them in a few channels", make_write_of<kChatModel>,
             one_for_each_row}),
    WorkloadKind{"chat-read", "Read a message and the 49 before it", make_read_of<kChatModel>,
                 always<50'000>},
    filling({"profiles-write", "Write one-row partitions of 1 KB, then update them at random",
             make_write_of<kProfilesModel>, one_for_each_row}),
    WorkloadKind{"profiles-read", "Read one of them", make_read_of<kProfilesModel>, always<200'000>},
    filling({"carts-write", "Add to a row's set and map, and replace its list", make_write_of<kCartsModel>,
             one_for_each_row}),
    WorkloadKind{"carts-read", "Read the three collections", make_read_of<kCartsModel>, always<200'000>},
    filling({"blobs-write", "Insert 100 KB that do not compress", make_write_of<kBlobsModel>,
             one_for_each_row, 16, kDefaultBlobs}),
    WorkloadKind{"blobs-read", "Read one of them", make_read_of<kBlobsModel>, always<10'000>, 16,
                 kDefaultBlobs},
};

}  // namespace

std::span<const WorkloadKind> workload_kinds() {
  return kWorkloadKinds;
}

Result<> Workload::make_keyspace() {
  TRY(
      session_.execute(fmt::format("CREATE KEYSPACE IF NOT EXISTS {} WITH replication = {{'class': "
                                   "'SimpleStrategy', 'replication_factor': {}}}",
                                   quote(data_.keyspace, '"'), data_.replication_factor)));
  return {};
}

Result<> Workload::make_table(std::string_view table, std::string_view definition) {
  TRY(session_.execute(fmt::format("CREATE TABLE IF NOT EXISTS {} {} gc_grace_seconds = {}", table,
                                   definition, data_.gc_grace_seconds)));
  return {};
}

}  // namespace sibila::tools
