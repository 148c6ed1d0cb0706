// A prepared statement borrows its request's bytes, and reuses the buffers of earlier statements.

#include <future>

#include "base/turn.h"
#include "node/node.h"
#include "unit/support/support.h"

namespace sibila::node {
namespace {

class PreparedStatements : public testing::Test {
 protected:
  using Answer = std::future<Result<protocol::Reply>>;

  PreparedStatements() {
    must(ask("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy'}"));
    must(ask("CREATE TABLE t (k text, c text, v text, l list<text>, s text STATIC, PRIMARY KEY (k, c))"));
    must(ask("CREATE TABLE plain (k text PRIMARY KEY, v text)"));
  }

  template <typename Request>
  Answer start(const Request& request, const query::Client& client) {
    std::promise<Result<protocol::Reply>> promise;
    Answer answer = promise.get_future();
    node_->engine().run(client, request, false,
                        [kept = std::move(promise)](Result<protocol::Reply> reply) mutable {
                          kept.set_value(std::move(reply));
                        });
    return answer;
  }

  Result<protocol::Reply> ask(const std::string& cql) { return start(protocol::Query{cql}, owner).get(); }
  Bytes rows_of(const std::string& cql) { return std::get<protocol::Rows>(must(ask(cql)).result).data; }
  Bytes prepare(const std::string& cql) {
    return std::get<protocol::Prepared>(must(start(protocol::Prepare{cql}, owner).get()).result).id;
  }

  /// The values are overwritten as soon as the engine has returned, and before it writes anything.
  Result<protocol::Reply> execute(const Bytes& id, std::vector<Bytes> values, const query::Client& client) {
    Answer answer;
    {
      const Turn turn;
      protocol::Execute request{id};
      for (const Bytes& value : values) request.options.values.push_back({value});
      answer = start(request, client);
      for (Bytes& value : values) std::ranges::fill(value, '?');
    }
    return answer.get();
  }
  void run(const std::string& cql, std::vector<Bytes> values) {
    must(execute(prepare(cql), std::move(values), owner));
  }

  static Bytes framed(std::initializer_list<BytesView> values) {
    Bytes row;
    for (const BytesView value : values) append_value(row, value);
    return row;
  }

  const query::Client owner{.keyspace = "ks", .identity = {query::Identity::Kind::kOwner}};

 private:
  std::unique_ptr<Node> node_ = must(Node::open({}));
};

TEST_F(PreparedStatements, NeedTheirValuesOnlyDuringTheCall) {
  for (const std::size_t size : {1, 40, 5000}) {
    const Bytes key(size, 'k');
    const Bytes row(size, 'c');
    const Bytes value(size, 'v');
    run("INSERT INTO t (k, c, v, s) VALUES (?, ?, ?, ?) IF NOT EXISTS", {key, row, "first", value});
    run("UPDATE t SET l = ['a', 'b'] WHERE k = ? AND c = ?", {key, row});
    run("UPDATE t SET l[1] = ? WHERE k = ? AND c = ?", {value, key, row});
    run("UPDATE t SET v = ? WHERE k = ? AND c = ? IF v = ?", {value, key, row, "first"});
    run("INSERT INTO t (k, c, v) VALUES (?, ?, ?)", {key, "gone", value});
    run("DELETE FROM t WHERE k = ? AND c > ?", {key, row});
    EXPECT_EQ(rows_of("SELECT c, v, s, l FROM t WHERE k = '" + key + "'"),
              framed({row, value, value, big_endian(2) + framed({"a", value})}));
  }
}

TEST_F(PreparedStatements, AConditionKeepsNothingOfTheOneBefore) {
  const auto is_applied = [&](const std::string& cql) { return rows_of(cql).starts_with(framed({"\1"})); };
  EXPECT_TRUE(is_applied("UPDATE t SET s = 'x' WHERE k = 'a' IF s = null"));
  EXPECT_TRUE(is_applied("INSERT INTO plain (k) VALUES ('a') IF NOT EXISTS"));
  EXPECT_TRUE(
      is_applied("BEGIN BATCH INSERT INTO t (k, c) VALUES ('a', '1') IF NOT EXISTS "
                 "INSERT INTO t (k, c) VALUES ('a', '2') IF NOT EXISTS APPLY BATCH"));
  EXPECT_FALSE(is_applied("INSERT INTO plain (k) VALUES ('a') IF NOT EXISTS"));
  EXPECT_TRUE(is_applied("INSERT INTO t (k, c) VALUES ('a', '3') IF NOT EXISTS"));
  EXPECT_FALSE(is_applied("UPDATE t SET s = 'y' WHERE k = 'a' IF s = null"));
  const protocol::Reply reply = must(ask("INSERT INTO plain (k) VALUES ('b') IF NOT EXISTS"));
  EXPECT_EQ(std::get<protocol::Rows>(reply.result).columns->specs.at(0).table, "plain");
}

TEST_F(PreparedStatements, OneClientsRightsDoNotServeAnother) {
  const Bytes id = prepare("SELECT * FROM plain");
  const query::Client stranger{.identity = {query::Identity::Kind::kRole, "nobody"}};
  for (int i = 0; i < 2; ++i) {
    EXPECT_TRUE(execute(id, {}, owner));
    EXPECT_EQ(execute(id, {}, stranger).error().code, ErrorCode::kUnauthorized);
  }
}

}  // namespace
}  // namespace sibila::node
