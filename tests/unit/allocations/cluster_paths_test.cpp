#include <latch>

#include "allocation_test.h"
#include "server/server.h"

namespace sibila {
namespace {

/// Calls of operator new for one request at QUORUM, by all three nodes' loops and the threads that sync.
/// Each has a tenth to spare, since timing decides how much work shares a turn. Lower a ceiling whenever its
/// count falls.
constexpr std::array kClusterCeilings{
    Ceiling{"ingest", 29},        //
    Ceiling{"point", 25},         //
    Ceiling{"conditional", 237},  //
};

class ClusterHotPath : public AllocationTest {
 protected:
  static constexpr int kNodes = 3;

  void SetUp() override {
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
    connect_and_load(seeds.front(), kNodes);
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

  std::latch ready_{kNodes};
  std::vector<std::unique_ptr<node::Node>> nodes_;
  std::vector<std::unique_ptr<server::Server>> servers_;
};

TEST_P(ClusterHotPath, AllocatesNoMoreThanItsCeiling) {
  expect_within_ceiling(200);
}

INSTANTIATE_TEST_SUITE_P(ThreeNodes, ClusterHotPath, testing::ValuesIn(kClusterCeilings),
                         AllocationTest::name_of);

}  // namespace
}  // namespace sibila
