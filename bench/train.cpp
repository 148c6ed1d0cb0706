// `train TARGET COPIES ROWS` is the load from which the compiler learns what is hot: see scripts/tune.sh.
// It plays a shop. None of its tables, statements or values is a benchmark's.

#include <atomic>
#include <functional>
#include <map>
#include <random>
#include <set>

#include <fmt/core.h>

#include "sibila/session.h"

namespace {

using sibila::Instant;
using sibila::Prepared;
using sibila::Result;
using sibila::Statement;

constexpr std::array kTables{
    "CREATE TABLE IF NOT EXISTS prices (product text, week int, at timestamp, price double, rate double, "
    "stock int, PRIMARY KEY ((product, week), at)) WITH default_time_to_live = 604800",
    "CREATE TABLE IF NOT EXISTS clicks (visitor bigint, at timestamp, page text, seconds float, "
    "PRIMARY KEY (visitor, at)) WITH CLUSTERING ORDER BY (at DESC)",
    "CREATE TABLE IF NOT EXISTS reviews (product text, stars int, author bigint, body text, title text "
    "STATIC, "
    "PRIMARY KEY (product, stars, author))",
    "CREATE TABLE IF NOT EXISTS customers (id bigint PRIMARY KEY, name text, city text, tags set<text>, "
    "settings map<text, int>)",
    "CREATE INDEX IF NOT EXISTS ON customers (city)",
    "CREATE TABLE IF NOT EXISTS logins (name text PRIMARY KEY, customer bigint, version int)",
    "CREATE TABLE IF NOT EXISTS views (product text PRIMARY KEY, total counter)",
};

/// Of products, and of visitors.
constexpr std::int64_t kKeys = 700;

Instant instant_of(std::int64_t row) {
  constexpr std::chrono::sys_days kOpening = std::chrono::year(2025) / 3 / 3;
  return kOpening + std::chrono::minutes(row / kKeys);
}

std::string product_of(std::int64_t row) {
  return fmt::format("sku-{}", row % kKeys);
}

/// One kind of statement, and how often it runs for each thousand rows.
struct Step {
  const char* cql;
  std::int64_t per_thousand;
  /// `row` counts up for a write, and is one that has been written for a read.
  std::function<Statement(const Prepared&, std::int64_t row)> bind;
};

std::vector<Step> writes() {
  return {
      {"INSERT INTO prices (product, week, at, price, rate, stock) VALUES (?, 9, ?, ?, ?, ?)", 1000,
       [](const Prepared& p, std::int64_t row) {
         return p.bind(product_of(row), instant_of(row), static_cast<double>(row % 9973) / 100,
                       static_cast<double>(row % 83) / 10, row % 50);
       }},
      {"INSERT INTO clicks (visitor, at, page, seconds) VALUES (?, ?, ?, ?) USING TTL 86400", 1000,
       [](const Prepared& p, std::int64_t row) {
         return p.bind(row % kKeys, instant_of(row), "/" + product_of(row * 31 / 7), row % 90);
       }},
      {"UPDATE reviews SET body = ?, title = ? WHERE product = ? AND stars = ? AND author = ?", 100,
       [](const Prepared& p, std::int64_t row) {
         return p.bind(fmt::format("{:.>{}}", row, 1 + row % 300), "A product", product_of(row), row % 3,
                       row);
       }},
      {"UPDATE customers SET name = ?, city = ?, tags = tags + ?, settings = ? WHERE id = ?", 100,
       [](const Prepared& p, std::int64_t row) {
         return p.bind(fmt::format("Customer {}", row), fmt::format("City {}", row % 4001),
                       std::set{product_of(row)}, std::map<std::string, int>{{"size", 42}}, row / 2);
       }},
      {"INSERT INTO logins (name, customer, version) VALUES (?, ?, 0) IF NOT EXISTS", 200,
       [](const Prepared& p, std::int64_t row) { return p.bind(fmt::format("user{}", row - row / 8), row); }},
      {"UPDATE logins SET version = 1 WHERE name = ? IF version = 0", 50,
       [](const Prepared& p, std::int64_t row) { return p.bind(fmt::format("user{}", row)); }},
      {"UPDATE views SET total = total + ? WHERE product = ?", 300,
       [](const Prepared& p, std::int64_t row) { return p.bind(1 + row % 3, product_of(row)); }},
      {"INSERT INTO clicks (visitor, at, page) VALUES (?, ?, '/')", 10,
       [](const Prepared& p, std::int64_t row) {
         std::vector<Statement> visit;
         for (std::int64_t click = 0; click < 10; ++click)
           visit.push_back(p.bind(~row, instant_of(click * kKeys)));
         return Statement::batch(row % 2 == 0 ? sibila::BatchKind::kLogged : sibila::BatchKind::kUnlogged,
                                 visit);
       }},
      {"DELETE FROM reviews WHERE product = ? AND stars = 1 AND author <= ?", 10,
       [](const Prepared& p, std::int64_t row) { return p.bind(product_of(row), row); }},
  };
}

std::vector<Step> reads() {
  const auto of_product = [](const Prepared& p, std::int64_t row) { return p.bind(product_of(row)); };
  const auto of_visitor = [](const Prepared& p, std::int64_t row) { return p.bind(row % kKeys); };
  return {
      {"SELECT at, price, rate, stock FROM prices WHERE product = ? AND week = 9 AND at = ?", 300,
       [](const Prepared& p, std::int64_t row) { return p.bind(product_of(row), instant_of(row)); }},
      {"SELECT at, price, rate FROM prices WHERE product = ? AND week = 9 AND at >= ?", 30,
       [](const Prepared& p, std::int64_t row) { return p.bind(product_of(row), instant_of(row)); }},
      {"SELECT * FROM prices WHERE product = ? AND week = 9 ORDER BY at DESC LIMIT 3", 50, of_product},
      {"SELECT count(*), max(price), avg(rate) FROM prices WHERE product = ? AND week = 9 AND stock > 9 "
       "ALLOW FILTERING",
       10, of_product},
      {"SELECT at, page FROM clicks WHERE visitor = ? LIMIT 1", 200, of_visitor},
      {"SELECT * FROM clicks WHERE visitor = ? LIMIT 40", 30, of_visitor},
      {"SELECT * FROM clicks WHERE token(visitor) > token(?) LIMIT 1000", 2, of_visitor},
      {"SELECT * FROM reviews WHERE product = ? AND stars IN (0, 1) LIMIT 20", 30, of_product},
      {"SELECT total FROM views WHERE product = ?", 30, of_product},
      {"SELECT * FROM customers WHERE id = ?", 50,
       [](const Prepared& p, std::int64_t row) { return p.bind(row / 20); }},
      {"SELECT name FROM customers WHERE city = ? LIMIT 10", 5,
       [](const Prepared& p, std::int64_t row) { return p.bind(fmt::format("City {}", row % 4001)); }},
      {"SELECT * FROM logins WHERE name = ?", 20,
       [](const Prepared& /*unused*/, std::int64_t row) {
         return Statement(fmt::format("SELECT customer FROM logins WHERE name = 'user{}'", row / 6));
       }},
  };
}

Result<> run(sibila::Session& session, const Step& step, std::int64_t rows, bool picks_at_random) {
  const Result<Prepared> prepared = session.prepare(step.cql);
  if (!prepared) return std::unexpected(prepared.error());
  std::mt19937_64 random(rows);
  std::optional<sibila::Error> failure;
  std::atomic<bool> has_failed = false;
  for (std::int64_t i = 0; i < rows * step.per_thousand / 1000 && !has_failed; ++i) {
    const std::int64_t row =
        picks_at_random ? std::uniform_int_distribution<std::int64_t>(0, rows)(random) : i;
    session.submit(step.bind(*prepared, row), [&](const Result<sibila::Rows>& result) {
      if (!result && !has_failed.exchange(true)) failure = result.error();
    });
  }
  const Result<> drained = session.drain();
  return failure ? std::unexpected(*failure) : drained;
}

Result<> train(const std::string& target, const std::string& copies, std::int64_t rows) {
  Result<sibila::Session> session = sibila::connect(target, {.max_in_flight = 96});
  if (!session) return std::unexpected(session.error());
  std::vector<std::string> schema{
      "CREATE KEYSPACE IF NOT EXISTS shop WITH replication = "
      "{'class': 'NetworkTopologyStrategy', 'replication_factor': " +
          copies + "}",
      "USE shop"};
  schema.insert(schema.end(), kTables.begin(), kTables.end());
  for (const std::string& cql : schema) {
    if (const Result<sibila::Rows> made = session->execute(cql); !made) return std::unexpected(made.error());
  }
  // In a new folder the first reads find nothing; in an old one, only segments.
  for (const bool is_reading : {true, false, true}) {
    for (const Step& step : is_reading ? reads() : writes()) {
      if (Result<> done = run(*session, step, rows, is_reading); !done) return done;
    }
  }
  return {};
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 4) return fmt::print(stderr, "Usage: train TARGET COPIES ROWS\n"), 2;
  const Result<> trained = train(arguments[1], arguments[2], std::stoll(arguments[3]));
  if (!trained) fmt::print(stderr, "{}\n", trained.error().message);
  return trained ? 0 : 1;
}
