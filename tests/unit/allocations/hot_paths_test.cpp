#include "allocation_test.h"
#include "server/server.h"

namespace sibila {
namespace {

/// Calls of operator new for one request, from its socket to its reply.
/// The mean is rounded, since one request in 64 is sampled for `sibila doctor`. Lower a ceiling whenever its
/// count falls.
constexpr std::array kCeilings{
    Ceiling{"ingest", 0},       //
    Ceiling{"latest", 0},       //
    Ceiling{"point", 0},        //
    Ceiling{"slice", 2},        //
    Ceiling{"counter", 0},      //
    Ceiling{"conditional", 0},  //
};

class HotPath : public AllocationTest {
 protected:
  void SetUp() override {
    server_->admit_clients();
    server_->serve(*node_, {});
    connect_and_load(net::to_string(server_->endpoint()), 1);
  }

 private:
  TemporaryFolder folder_;
  std::shared_ptr<node::Node> node_ =
      must(node::Node::open({.data_folder = folder_.path(), .sync = replica::SyncMode::kPeriodic}));
  std::unique_ptr<server::Server> server_ = must(server::Server::bind({"127.0.0.1", 0}));
};

TEST_P(HotPath, AllocatesNoMoreThanItsCeiling) {
  expect_within_ceiling(400);
}

INSTANTIATE_TEST_SUITE_P(Server, HotPath, testing::ValuesIn(kCeilings), AllocationTest::name_of);

}  // namespace
}  // namespace sibila
