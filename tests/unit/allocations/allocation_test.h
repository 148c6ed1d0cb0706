#pragma once

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "counting_new.h"
#include "tools/bench/load.h"
#include "unit/support/support.h"

namespace sibila {

struct Ceiling {
  std::string_view workload;
  int allocations;
};

/// Guards a server's hot paths by a count that, unlike a time, is the same on every machine.
class AllocationTest : public testing::TestWithParam<Ceiling> {
 public:
  static std::string name_of(const testing::TestParamInfo<Ceiling>& test) {
    return std::string(test.param.workload);
  }

 protected:
  AllocationTest() { leave_this_thread_uncounted(); }
  /// Before the servers of the test that derives from this.
  void TearDown() override { session_.reset(); }

  void connect_and_load(const std::string& endpoint, int copies) {
    session_ = must(connect("cql://" + endpoint));
    session_->submit("SELECT key FROM system.local",
                     [](const Result<Rows>&) { leave_this_thread_uncounted(); });
    must(session_->drain());
    data_.replication_factor = copies;
    run("ingest", data_.rows);
  }

  /// The difference between runs of that length and short ones leaves out their setting up.
  void expect_within_ceiling(std::uint64_t operations) {
    constexpr std::uint64_t kShort = 20;
    const double in_long = least_of_runs(kShort + operations);
    const double each = (in_long - least_of_runs(kShort)) / static_cast<double>(operations);
    fmt::print("{}: {:.2f} allocations for each request\n", GetParam().workload, each);
    EXPECT_GT(in_long, 0) << "Nothing is being counted";
    EXPECT_LE(std::lround(each), GetParam().allocations);
  }

 private:
  /// One request at a time, so that what they share does not depend on timing.
  std::uint64_t run(std::string_view workload, std::uint64_t operations) {
    const auto kind = std::ranges::find(tools::workload_kinds(), workload, &tools::WorkloadKind::name);
    const std::uint64_t before = allocation_count();
    must(tools::run_load({&*session_, 1}, *kind, data_, {.operations = operations}));
    data_.seed += operations;
    return allocation_count() - before;
  }

  /// The least of several runs leaves out the warming of caches, and work in the background.
  double least_of_runs(std::uint64_t operations) {
    std::uint64_t least = UINT64_MAX;
    for (int i = 0; i < 5; ++i) {
      if (GetParam().workload == "ingest") data_.first_row += data_.rows;
      least = std::min(least, run(GetParam().workload, operations));
    }
    return static_cast<double>(least);
  }

  std::optional<Session> session_;
  tools::Dataset data_{.stations = 2, .rows = 576};
};

}  // namespace sibila
