// Guards a cluster's hot paths as hot_paths_test.cpp does a lone node's.
#include <algorithm>
#include <cmath>
#include <latch>

#include <gtest/gtest.h>

#include "counting_new.h"
#include "server/server.h"
#include "tools/bench/load.h"
#include "unit/support/support.h"

namespace sibila {
namespace {

struct ClusterCeiling {
  std::string_view workload;
  int allocations;
};

/// Calls of operator new for one request at QUORUM, by all three nodes' loops and the threads that sync.
/// Each has a tenth to spare, since timing decides how much work shares a turn. Lower a ceiling whenever its
/// count falls.
constexpr std::array kClusterCeilings{
    ClusterCeiling{"ingest", 29},        //
    ClusterCeiling{"point", 25},         //
    ClusterCeiling{"conditional", 237},  //
};

class ClusterHotPath : public testing::TestWithParam<ClusterCeiling> {
 protected:
  static constexpr int kNodes = 3;

  void SetUp() override {
    leave_this_thread_uncounted();
    // Drivers expect one port on all nodes.
    std::vector<std::string> seeds;
    for (int i = 0; i < kNodes; ++i) {
      const std::uint16_t port = i == 0 ? 0 : servers_.front()->endpoint().port;
      servers_.push_back(must(server::Server::bind({fmt::format("127.0.0.{}", i + 1), port})));
      seeds.push_back(net::to_string(servers_.back()->endpoint()));
    }
    for (int i = 0; i < kNodes; ++i) start_node(*servers_[i], seeds);
    ready_.wait();
    ASSERT_TRUE(eventually([this] { return std::ranges::all_of(nodes_, is_calm); }, 30'000,
                           std::chrono::milliseconds(1)));

    session_ = must(connect("cql://" + seeds.front()));
    session_->submit("SELECT key FROM system.local",
                     [](const Result<Rows>&) { leave_this_thread_uncounted(); });
    must(session_->drain());
    run("ingest", data_.rows);
  }

  /// One request at a time, so that what they share does not depend on timing. The least of several runs
  /// leaves out the warming of caches, and work in the background.
  double least_of_runs(std::uint64_t operations) {
    std::uint64_t least = UINT64_MAX;
    for (int i = 0; i < 5; ++i) {
      if (GetParam().workload == "ingest") data_.first_row += data_.rows;
      least = std::min(least, run(GetParam().workload, operations));
    }
    return static_cast<double>(least);
  }

 private:
  void start_node(server::Server& server, const std::vector<std::string>& seeds) {
    node::Settings settings{.loops = server.loops(), .is_served = true};
    settings.cluster = {
        .endpoint = net::to_string(server.endpoint()), .seeds = seeds, .is_new_cluster = true};
    // That is control's thread, whose pings go by the clock.
    settings.on_ready = [this] {
      leave_this_thread_uncounted();
      ready_.count_down();
    };
    nodes_.push_back(must(node::Node::open(std::move(settings))));
    server.admit_clients();
    server.serve(*nodes_.back(), {});
  }

  static bool is_calm(const std::unique_ptr<node::Node>& node) {
    const cluster::StatusPtr status = node->status();
    const cluster::Members voters = status->view->voters();
    return status->view->state.step() == cluster::wire::IDLE && voters.size() == kNodes &&
           std::ranges::all_of(voters, [&](const cluster::Member* member) { return status->is_up(*member); });
  }

  std::uint64_t run(std::string_view workload, std::uint64_t operations) {
    const auto kind = std::ranges::find(tools::workload_kinds(), workload, &tools::WorkloadKind::name);
    const std::uint64_t before = allocation_count();
    must(tools::run_load({&*session_, 1}, *kind, data_, {.operations = operations}));
    data_.seed += operations;
    return allocation_count() - before;
  }

  std::latch ready_{kNodes};
  std::vector<std::unique_ptr<node::Node>> nodes_;
  std::vector<std::unique_ptr<server::Server>> servers_;
  std::optional<Session> session_;
  tools::Dataset data_{.replication_factor = kNodes, .stations = 2, .rows = 576};
};

TEST_P(ClusterHotPath, AllocatesNoMoreThanItsCeiling) {
  // The difference between long runs and short ones leaves out their setting up.
  constexpr int kShort = 20;
  constexpr int kLong = 220;
  const double in_long = least_of_runs(kLong);
  const double each = (in_long - least_of_runs(kShort)) / (kLong - kShort);
  fmt::print("{}: {:.2f} allocations for each request\n", GetParam().workload, each);
  EXPECT_GT(each, 0) << "Nothing is being counted";
  EXPECT_LE(std::lround(each), GetParam().allocations);
}

INSTANTIATE_TEST_SUITE_P(ThreeNodes, ClusterHotPath, testing::ValuesIn(kClusterCeilings),
                         [](const auto& test) { return std::string(test.param.workload); });

}  // namespace
}  // namespace sibila
