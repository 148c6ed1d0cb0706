// The public API, the same on both kinds of Session.

#include <future>
#include <map>
#include <set>
#include <thread>

#include <gmock/gmock.h>

#include "server/server.h"
#include "unit/library/database.h"

namespace sibila {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Sessions : public testing::TestWithParam<bool> {
 protected:
  Sessions() {
    if (GetParam()) start_server(0);
    session_.emplace(must(connect(server_ ? "cql://" + net::to_string(server_->endpoint()) : folder_.path(),
                                  {.max_in_flight = 16})));
    run("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy'}");
    run("USE ks");
    run("CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c))");
    insert_ = must(session_->prepare("INSERT INTO t (k, c, v) VALUES (?, ?, ?)"));
  }

  void start_server(std::uint16_t port) {
    node_ = must(node::Node::open({.data_folder = folder_.path()}));
    server_ = must(server::Server::bind({"127.0.0.1", port}));
    server_->admit_clients();
    server_->serve(*node_, {});
  }

  Rows run(Statement statement) { return must(session_->execute(std::move(statement))); }
  std::string refusal(Statement statement) { return session_->execute(std::move(statement)).error().message; }

  void insert_rows(int count) {
    std::vector<Statement> inserts;
    inserts.reserve(count);
    for (int c = 0; c < count; ++c) inserts.push_back(insert_.bind(c % 2, c, "v"));
    for (const Result<Rows>& result : session_->execute_all(std::move(inserts))) ASSERT_TRUE(result);
  }

  template <typename T>
  void expect_round_trip(const std::string& type, const T& value) {
    const std::string column = "v" + std::to_string(++columns_);
    run("ALTER TABLE t ADD " + column + " " + type);
    run(must(session_->prepare("UPDATE t SET " + column + " = ? WHERE k = 0 AND c = 0")).bind(value));
    EXPECT_TRUE(must(run("SELECT * FROM t")[0].get<T>(column)) == value) << type;
  }

  TemporaryFolder folder_;
  std::unique_ptr<node::Node> node_;
  std::unique_ptr<server::Server> server_;
  std::optional<Session> session_;
  Prepared insert_;
  int columns_ = 0;
};

INSTANTIATE_TEST_SUITE_P(, Sessions, testing::Bool(),
                         [](const auto& which) { return which.param ? "Remote" : "InProcess"; });

TEST_P(Sessions, EveryTypeComesBackAsItWasBound) {
  expect_round_trip("boolean", true);
  expect_round_trip("tinyint", -128);
  expect_round_trip("bigint", std::numeric_limits<std::int64_t>::min());
  expect_round_trip("float", 1.5F);
  expect_round_trip("double", -2.25);
  expect_round_trip("text", std::string("añ'o"));
  expect_round_trip("inet", std::string("10.0.0.1"));
  expect_round_trip("blob", Blob{std::string("\0\xFF", 2)});
  expect_round_trip("decimal", Decimal{"-12.50"});
  expect_round_trip("varint", Decimal{"123456789012345678901234567890"});
  expect_round_trip("uuid", must(Uuid::parse(Uuid::random().to_string())));
  expect_round_trip("timestamp", Instant(-5ms));
  expect_round_trip("date", Date(2024y / 2 / 29));
  expect_round_trip("time", TimeOfDay{13h + 1ns});
  expect_round_trip("duration", Duration{1, 2, 3});
  expect_round_trip("int", std::optional<int>());
  expect_round_trip("list<int>", std::vector<int>());
  expect_round_trip("set<text>", std::set<std::string>{"b", "a"});
  expect_round_trip("map<int, frozen<list<int>>>", std::map<int, std::vector<int>>{{1, {2, 3}}});
  expect_round_trip("vector<float, 2>", std::vector{1.0F, 2.0F});
  expect_round_trip("tuple<int, text>", Value(Value::List{1, std::nullopt}));
  run("CREATE TYPE point (x int, y text)");
  expect_round_trip("point", Value(Value::Map{{"x", 1}, {"y", "a"}}));
}

TEST_P(Sessions, RowsFillAStruct) {
  struct Entry {
    int position = 0;
    std::optional<std::string> text;
  };
  run(insert_.bind(1, 7, "a"));
  run(insert_.bind(1, 7, Unset()));
  run(insert_.bind(1, 8, std::nullopt));
  const Rows rows = run("SELECT * FROM t");
  const auto entries = must(rows.as(Field{"c", &Entry::position}, Field{"v", &Entry::text}));
  ASSERT_EQ(entries.size(), 2U);
  EXPECT_EQ(std::tuple(entries[0].position, entries[0].text, entries[1].text),
            std::tuple(7, "a", std::nullopt));
  EXPECT_EQ(rows.columns().back().type, "text");
  EXPECT_THAT(rows[0].get<int>("v").error().message, HasSubstr("Column v: the value is text"));
  EXPECT_THAT(rows[0].get("w").error().message, HasSubstr("no column named w"));
  EXPECT_FALSE(rows[2].get("v"));
}

TEST_P(Sessions, WrongValuesAreRefusedWithTheirMarker) {
  EXPECT_THAT(refusal(insert_.bind(1, 2)), HasSubstr("3 markers"));
  EXPECT_THAT(refusal(insert_.bind(1, "2", "v")), HasSubstr("Value 2 (c)"));
  EXPECT_THAT(refusal(insert_.bind(1LL << 40, 2, "v")), HasSubstr("out of range"));
  EXPECT_THAT(
      refusal(Statement::batch(BatchKind::kLogged, {insert_.bind(1, 1, "v"), insert_.bind(1, 2, "\xFF")})),
      HasSubstr("Value 3"));
  EXPECT_THAT(refusal(Prepared().bind()), HasSubstr("not been prepared"));
  EXPECT_TRUE(run("SELECT * FROM t").empty());
}

TEST_P(Sessions, AResultComesWholeOrInPages) {
  insert_rows(11'000);
  EXPECT_EQ(run("SELECT * FROM t").size(), 11'000U);
  EXPECT_EQ(must(run("SELECT c FROM t WHERE k IN (0, 1) ORDER BY c DESC")[1].get<int>(0)), 10'998);
  Statement page("SELECT * FROM t", {.page_size = 4000});
  std::vector<std::size_t> sizes;
  do {
    const Rows rows = run(page);
    sizes.push_back(rows.size());
    page.options.paging_state = rows.paging_state();
  } while (!page.options.paging_state.empty());
  EXPECT_THAT(sizes, testing::ElementsAre(4000, 4000, 3000));
}

TEST_P(Sessions, BatchesConditionsAndOptions) {
  run(Statement::batch(BatchKind::kLogged, {insert_.bind(1, 1, "a"), "DELETE FROM t WHERE k = 2"},
                       {.write_time = Instant(5ms)}));
  EXPECT_EQ(must(run("SELECT writetime(v) FROM t")[0].get<int>(0)), 5000);
  EXPECT_FALSE(run("INSERT INTO t (k, c) VALUES (1, 1) IF NOT EXISTS").applied());
  EXPECT_TRUE(run("INSERT INTO t (k, c) VALUES (1, 2) IF NOT EXISTS").applied());
  EXPECT_EQ(run("SELECT count(*) FROM t").warnings().size(), 1U);
  EXPECT_EQ(session_->execute({"SELECT * FROM t", {.consistency = Consistency::kTwo}}).error().code,
            ErrorCode::kUnavailable);
}

TEST_P(Sessions, APreparedStatementOutlivesAlterAndUse) {
  const Prepared select = must(session_->prepare("SELECT * FROM t"));
  run("ALTER TABLE t ADD w int");
  run("USE system");
  run(Statement::batch(BatchKind::kUnlogged, {insert_.bind(1, 1, "a")}));
  EXPECT_EQ(run(select.bind()).columns().size(), 4U);
  EXPECT_EQ(session_->keyspace(), "system");
  EXPECT_EQ(run("SELECT * FROM local").size(), 1U);
}

TEST_P(Sessions, ACallbackMaySubmitButNotWait) {
  int left = 5000;
  std::function<void()> next = [&] {
    session_->submit("SELECT * FROM t", [&](const Result<Rows>& rows) {
      EXPECT_TRUE(rows);
      if (--left > 0) return next();
      EXPECT_THAT(refusal("SELECT * FROM t"), HasSubstr("may not wait"));
    });
  };
  next();
  must(session_->drain());
  EXPECT_EQ(left, 0);
}

TEST_P(Sessions, ThreadsThatRaceOnAConditionOrACounterLoseNothing) {
  run("CREATE TABLE n (k int PRIMARY KEY, n counter)");
  std::atomic<int> wins = 0;
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int c = 0; c < 50; ++c) {
          wins += run("INSERT INTO t (k, c) VALUES (0, " + std::to_string(c) + ") IF NOT EXISTS").applied()
                      ? 1
                      : 0;
          run("UPDATE n SET n = n + 1 WHERE k = 0");
        }
      });
    }
  }
  EXPECT_EQ(wins, 50);
  EXPECT_EQ(must(run("SELECT n FROM n")[0].get<int>(0)), 200);
}

class RemoteSession : public Sessions {};
INSTANTIATE_TEST_SUITE_P(, RemoteSession, testing::Values(true));

TEST_P(RemoteSession, ReconnectsAndPreparesAgain) {
  const std::uint16_t port = server_->endpoint().port;
  server_.reset();
  node_.reset();
  EXPECT_EQ(session_->execute(insert_.bind(1, 1, "a")).error().code, ErrorCode::kConnection);
  start_server(port);
  EXPECT_TRUE(eventually([&] { return session_->execute(insert_.bind(1, 1, "a")).has_value(); }));
  EXPECT_EQ(run("SELECT * FROM t").size(), 1U);
}

TEST_P(RemoteSession, RefusesAStatementThatWouldEndTheConnection) {
  EXPECT_THAT(refusal(insert_.bind(1, 1, std::string(17 << 20, 'x'))), HasSubstr("too big"));
  run(insert_.bind(1, 1, std::string(15 << 20, 'x')));
}

TEST(Connect, NamesWhatIsWrongWithATarget) {
  for (const char* target : {"", "http://host", "cql://", "cql://host:port", "cql://user:secret@host"}) {
    EXPECT_EQ(connect(target).error().code, ErrorCode::kConfiguration) << target;
  }
  EXPECT_THAT(connect("missing.zip").error().message, HasSubstr("no such file"));
  EXPECT_THAT(connect(":memory:", {.keyspace = "missing"}).error().message, HasSubstr("does not exist"));
}

}  // namespace
}  // namespace sibila
