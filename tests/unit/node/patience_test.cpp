#include "base/wait.h"
#include "node/node.h"
#include "unit/support/support.h"

namespace sibila::node {
namespace {

TEST(Patience, AReadThatOutlastsItStopsShortOfItsEnd) {
  constexpr std::size_t kRows = 12'000;
  const std::unique_ptr<Node> node = must(Node::open({}));
  const query::Client client{.identity = {query::Identity::Kind::kOwner}};
  const auto run = [&](const std::string& cql) {
    const protocol::Query query{cql};
    must(wait_for<protocol::Reply>([&](Completion<protocol::Reply> done) {
      node->engine().run(client, query, false, std::move(done));
    }));
  };
  run("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy'}");
  run("CREATE TABLE ks.t (k int PRIMARY KEY)");
  for (std::size_t k = 0; k < kRows; ++k) run(fmt::format("INSERT INTO ks.t (k) VALUES ({})", k));

  const model::Read scan{.table = node->replica().schema()->find_table("ks", "t"),
                         .partitions = model::TokenRange(),
                         .slices = {{}}};
  const auto read_within = [&](std::chrono::milliseconds patience, model::RowSink& sink) {
    return wait_for(
        [&](Completion<> done) { node->replica().read_within(patience, scan, sink, std::move(done)); });
  };
  model::CopyingSink all(SIZE_MAX);
  must(read_within(std::chrono::hours(1), all));
  EXPECT_EQ(all.rows.size(), kRows);
  model::CopyingSink some(SIZE_MAX);
  EXPECT_EQ(read_within({}, some).error().code, ErrorCode::kTimeout);
  EXPECT_LT(some.rows.size(), kRows);
}

}  // namespace
}  // namespace sibila::node
