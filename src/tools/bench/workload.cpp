#include "tools/bench/workload.h"

#include <array>

#include "base/text.h"
#include "tools/bench/makers.h"

namespace sibila::tools {
namespace {

template <std::uint64_t kCount>
std::uint64_t always(const Dataset& /*data*/) {
  return kCount;
}

constexpr std::array kWorkloadKinds{
    WorkloadKind{"ingest", "Insert readings in order of time, with a TTL", make_ingest,
                 [](const Dataset& data) { return data.rows; }},
    WorkloadKind{"latest", "Read the newest row of a partition", make_latest, always<1'000'000>},
    WorkloadKind{"point", "Read one row, each as likely as another", make_point, always<1'000'000>},
    WorkloadKind{"slice", "Read 288 rows of a partition: a day's, by default", make_slice, always<20'000>},
    WorkloadKind{"mix", "Read and rewrite rows, half and half, a few of them very often", make_mix,
                 always<1'000'000>},
    WorkloadKind{"scan", "Read every row; an operation is 1/256 of a table", make_scan,
                 [](const Dataset& data) { return data.tables * kScanRanges; }, 8},
    WorkloadKind{"counter", "Add one to a station's counter", make_counter, always<200'000>},
    WorkloadKind{"conditional", "INSERT IF NOT EXISTS, of a new key", make_conditional, always<100'000>},
    WorkloadKind{"cycle", "CREATE TABLE, insert, select, TRUNCATE and DROP, as a test suite does", make_cycle,
                 always<20>, 1},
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
