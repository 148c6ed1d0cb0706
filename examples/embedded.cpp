// A database inside a program. Run it with a folder, or with cql://127.0.0.1, and nothing else changes.
#include <iostream>

#include <sibila/session.h>

namespace {

struct Reading {
  sibila::Instant time;
  double degrees = 0;
};

template <typename T>
T or_exit(sibila::Result<T> result) {
  if (!result) {
    std::cerr << result.error().message << '\n';
    std::quick_exit(1);
  }
  return *std::move(result);
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace std::chrono_literals;
  sibila::Session db = or_exit(sibila::connect(argc > 1 ? argv[1] : ":memory:"));
  or_exit(db.execute("CREATE KEYSPACE IF NOT EXISTS demo WITH replication = {'class': 'SimpleStrategy'}"));
  or_exit(
      db.execute("CREATE TABLE IF NOT EXISTS demo.readings (station text, time timestamp, degrees double, "
                 "PRIMARY KEY (station, time)) WITH CLUSTERING ORDER BY (time DESC)"));

  const auto insert =
      or_exit(db.prepare("INSERT INTO demo.readings (station, time, degrees) VALUES (?, ?, ?)"));
  const sibila::Instant midnight = std::chrono::sys_days(2026y / 11 / 15);
  for (int hour = 0; hour < 24; ++hour)
    or_exit(db.execute(insert.bind("roof", midnight + hour * 1h, 10 + hour / 2.0)));

  const auto latest =
      or_exit(db.prepare("SELECT time, degrees FROM demo.readings WHERE station = ? LIMIT 2"));
  const sibila::Rows rows = or_exit(db.execute(latest.bind("roof")));
  for (const Reading& reading :
       or_exit(rows.as(sibila::Field{"time", &Reading::time}, sibila::Field{"degrees", &Reading::degrees})))
    std::cout << (reading.time - midnight) / 1h << ":00 " << reading.degrees << '\n';
}
