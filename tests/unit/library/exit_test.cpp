#include "unit/library/database.h"

namespace sibila {
namespace {

/// It ends after the objects that the library keeps for the main thread.
struct LastWriter {
  ~LastWriter() { std::_Exit(writes(2) ? 0 : 1); }

  bool writes(int key) noexcept {
    const Result<Rows> reply = session.execute(insert.bind(key, std::string(100, 'v')));
    return reply && reply->size() == 1 && session.execute("SELECT * FROM ks.t");
  }

  Session session;
  Prepared insert;
};

void write_and_exit() {
  Session session = must(connect(":memory:"));
  must(session.execute("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy'}"));
  must(session.execute("CREATE TABLE ks.t (k int PRIMARY KEY, v text)"));
  const Prepared insert = must(session.prepare("INSERT INTO ks.t (k, v) VALUES (?, ?) IF NOT EXISTS"));
  must(session.execute(insert.bind(0, "v")));
  must(session.execute("SELECT * FROM ks.t"));
  static LastWriter last{std::move(session), insert};
  std::exit(last.writes(1) ? 2 : 3);
}

TEST(AtExit, AStaticObjectMayStillRunStatements) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(write_and_exit(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace sibila
