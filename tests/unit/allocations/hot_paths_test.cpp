// Guards the server's hot paths by a count that, unlike a time, is the same on every machine.
#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "counting_new.h"
#include "server/server.h"
#include "tools/bench/load.h"
#include "unit/support/support.h"

namespace sibila {
namespace {

struct Ceiling {
  std::string_view workload;
  int allocations;
};

/// Calls of operator new for one request, from its socket to its reply.
/// Lower a ceiling whenever its count falls.
constexpr std::array kCeilings{
    Ceiling{"ingest", 0},       //
    Ceiling{"latest", 0},       //
    Ceiling{"point", 0},        //
    Ceiling{"slice", 2},        //
    Ceiling{"counter", 0},      //
    Ceiling{"conditional", 0},  //
};

class HotPath : public testing::TestWithParam<Ceiling> {
 protected:
  void SetUp() override {
    leave_this_thread_uncounted();
    server_->admit_clients();
    server_->serve(*node_, {});
    session_ = must(connect("cql://" + net::to_string(server_->endpoint())));
    session_->submit("SELECT key FROM system.local",
                     [](const Result<Rows>&) { leave_this_thread_uncounted(); });
    must(session_->drain());
    run("ingest", data_.rows);
  }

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

 private:
  TemporaryFolder folder_;
  std::shared_ptr<node::Node> node_ =
      must(node::Node::open({.data_folder = folder_.path(), .sync = replica::SyncMode::kPeriodic}));
  std::unique_ptr<server::Server> server_ = must(server::Server::bind({"127.0.0.1", 0}));
  std::optional<Session> session_;
  tools::Dataset data_{.stations = 2, .rows = 576};
};

TEST_P(HotPath, AllocatesNoMoreThanItsCeiling) {
  // The difference between long runs and short ones leaves out their setting up.
  constexpr int kShort = 20;
  constexpr int kLong = 120;
  const double in_long = least_of_runs(kLong);
  const double each = (in_long - least_of_runs(kShort)) / (kLong - kShort);
  fmt::print("{}: {:.2f} allocations for each request\n", GetParam().workload, each);
  EXPECT_GT(in_long, 0) << "Nothing is being counted";
  EXPECT_LE(std::lround(each), GetParam().allocations);
}

INSTANTIATE_TEST_SUITE_P(Server, HotPath, testing::ValuesIn(kCeilings),
                         [](const auto& test) { return std::string(test.param.workload); });

}  // namespace
}  // namespace sibila
