// `contend TARGET`: threads that write, read, delete and change the schema at once, and check what they see.
// On a server they have several connections; on a folder they share one session, and the store's limits are
// so small that it flushes and compacts all the while.

#include <atomic>
#include <deque>
#include <thread>

#include "library/connect.h"

namespace sibila {
namespace {

constexpr int kRounds = 20;
constexpr int kRivals = 3;
/// Enough for a read to leave its caller's thread.
constexpr int kWideRows = 2500;

constexpr store::Limits kSmallLimits{.memtable = 16 << 10,
                                     .cache = 64 << 10,
                                     .least_segment = 4 << 10,
                                     .least_tier = 1 << 10,
                                     .pages = {.entries = 32, .children = 4}};

Result<> expect(bool holds, std::string_view what) {
  return holds ? Result<>() : invalid("It is not so that {}", what);
}

Result<> make_tables(Session& session, int copies) {
  TRY(session.execute(fmt::format(
      "CREATE KEYSPACE ks WITH replication = {{'class': 'SimpleStrategy', 'replication_factor': {}}}",
      copies)));
  for (const char* table : {"wide", "queue", "claims"}) {
    TRY(session.execute(fmt::format(
        "CREATE TABLE ks.{} (k int, c int, v int, PRIMARY KEY (k, c)) WITH gc_grace_seconds = 0", table)));
  }
  TRY(session.execute("CREATE TABLE ks.totals (k int PRIMARY KEY, n counter)"));
  const Prepared insert = TRY(session.prepare("INSERT INTO ks.wide (k, c, v) VALUES (0, ?, ?)"));
  std::vector<Statement> inserts;
  for (int c = 0; c < kWideRows; ++c) inserts.push_back(insert.bind(c, c % 100));
  for (const Result<Rows>& result : session.execute_all(std::move(inserts))) TRY(result);
  return {};
}

Result<> claim_and_count(Session& session, std::atomic<int>& wins) {
  const Prepared claim = TRY(session.prepare("INSERT INTO ks.claims (k, c) VALUES (?, 0) IF NOT EXISTS"));
  for (int round = 0; round < kRounds; ++round) {
    wins += TRY(session.execute(claim.bind(round))).applied() ? 1 : 0;
    TRY(session.execute("UPDATE ks.totals SET n = n + 1 WHERE k = 0"));
  }
  return {};
}

Result<> use_a_queue(Session& session, int k) {
  const Prepared insert = TRY(session.prepare("INSERT INTO ks.queue (k, c, v) VALUES (?, ?, 0) USING TTL ?"));
  const Prepared remove = TRY(session.prepare("DELETE FROM ks.queue WHERE k = ? AND c < ?"));
  const Prepared head = TRY(session.prepare("SELECT c FROM ks.queue WHERE k = ? LIMIT 1"));
  for (int round = 0; round < kRounds; ++round) {
    const int last = 10 * round + 9;
    std::vector<Statement> inserts;
    for (int c = last - 9; c <= last; ++c) inserts.push_back(insert.bind(k, c, c == last ? 0 : c % 2));
    for (const Result<Rows>& result : session.execute_all(std::move(inserts))) TRY(result);
    TRY(session.execute(remove.bind(k, last)));
    TRY(expect(TRY(session.execute(head.bind(k)))[0].get<int>(0).value_or(-1) == last,
               "a queue starts at its head"));
  }
  return {};
}

Result<> scan(Session& session) {
  const Prepared count = TRY(session.prepare("SELECT count(*) FROM ks.wide WHERE v = 7 ALLOW FILTERING"));
  for (int round = 0; round < kRounds / 2; ++round) {
    TRY(expect(TRY(TRY(session.execute(count.bind()))[0].get<int>(0)) == kWideRows / 100,
               "a scan sees every row"));
    for (const char* table : {"system.local", "system.peers", "system_schema.indexes"})
      TRY(session.execute(fmt::format("SELECT * FROM {}", table)));
  }
  return {};
}

Result<> change_schema(Session& session) {
  for (int round = 0; round < kRounds / 5; ++round) {
    for (const char* statement :
         {"CREATE INDEX by_v ON ks.wide (v)", "ALTER TABLE ks.queue ADD extra{0} text",
          "CREATE TABLE ks.brief (k int PRIMARY KEY)",
          "BEGIN BATCH INSERT INTO ks.brief (k) VALUES (1) INSERT INTO ks.brief (k) VALUES (2) APPLY BATCH",
          "TRUNCATE ks.brief", "DROP TABLE ks.brief", "DESCRIBE KEYSPACE ks", "DROP INDEX ks.by_v"})
      TRY(session.execute(fmt::format(fmt::runtime(statement), round)));
  }
  return {};
}

Result<> contend(std::string_view target) {
  const Options options{.consistency = Consistency::kQuorum, .max_in_flight = 32};
  std::deque<Session> sessions;
  if (target.starts_with("cql://")) {
    for (int i = 0; i < 4; ++i) sessions.push_back(TRY(connect(target, options)));
  } else {
    sessions.push_back(TRY(
        library::connect(TRY(node::Node::open({.data_folder = target, .limits = kSmallLimits})), options)));
  }
  Session& first = sessions.front();
  TRY(make_tables(first, 1 + static_cast<int>(TRY(first.execute("SELECT * FROM system.peers")).size())));

  std::atomic<int> wins = 0;
  std::vector<std::function<Result<>(Session&)>> jobs{scan, scan, change_schema};
  for (int rival = 0; rival < kRivals; ++rival) {
    jobs.emplace_back([&](Session& session) { return claim_and_count(session, wins); });
    jobs.emplace_back([rival](Session& session) { return use_a_queue(session, rival); });
  }
  std::vector<Result<>> outcomes(jobs.size());
  {
    std::vector<std::jthread> threads;
    for (std::size_t i = 0; i < jobs.size(); ++i)
      threads.emplace_back([&, i] { outcomes[i] = jobs[i](sessions[i % sessions.size()]); });
  }
  for (const Result<>& outcome : outcomes) TRY(outcome);
  TRY(expect(wins == kRounds, "each claim has one winner"));
  return expect(TRY(TRY(first.execute("SELECT n FROM ks.totals"))[0].get<int>(0)) == kRounds * kRivals,
                "every increment counts");
}

}  // namespace
}  // namespace sibila

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): that fails the test too.
  if (count != 2) return 2;
  const sibila::Result<> outcome = sibila::contend(arguments[1]);
  if (!outcome) fmt::print(stderr, "{}\n", outcome.error().message);
  return outcome ? 0 : 1;
}
