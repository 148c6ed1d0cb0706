// The whole database against a model that keeps every write and works out each row from scratch.

#include <random>

#include <fmt/format.h>

#include "unit/library/database.h"
#include "unit/support/tiny_limits.h"

namespace sibila {
namespace {

constexpr int kRows = 6;
constexpr int kElements = 3;

struct Write {
  enum Kind {
    kInsert,
    kSetValue,
    kSetStatic,
    kAddElement,
    kSetElements,
    kDeleteValue,
    kDeleteRow,
    kDeleteRange,
    kDeletePartition
  };

  Kind kind;
  int row;
  int last_row;
  int value;
  int time;
  int ttl;
  Seconds made_at = 0;

  std::string cql() const {
    const std::string update = fmt::format("UPDATE ks.t USING TIMESTAMP {} AND TTL {} SET", time, ttl);
    const std::string from = fmt::format("FROM ks.t USING TIMESTAMP {} WHERE k = 0", time);
    switch (kind) {
      case kInsert:
        return fmt::format("INSERT INTO ks.t (k, c, v) VALUES (0, {}, {}) USING TIMESTAMP {} AND TTL {}", row,
                           value, time, ttl);
      case kSetValue: return fmt::format("{} v = {} WHERE k = 0 AND c = {}", update, value, row);
      case kSetStatic: return fmt::format("{} s = {} WHERE k = 0", update, value);
      case kAddElement: return fmt::format("{} e = e + {{{}}} WHERE k = 0 AND c = {}", update, value, row);
      case kSetElements: return fmt::format("{} e = {{{}}} WHERE k = 0 AND c = {}", update, value, row);
      case kDeleteValue: return fmt::format("DELETE v {} AND c = {}", from, row);
      case kDeleteRow: return fmt::format("DELETE {} AND c = {}", from, row);
      case kDeleteRange: return fmt::format("DELETE {} AND c >= {} AND c <= {}", from, row, last_row);
      default: return "DELETE " + from;
    }
  }

  /// Of two versions of a cell, the greater wins.
  auto rank() const { return std::tuple(time, ttl > 0, ttl > 0 ? made_at + ttl : 0, -ttl, value); }
};

using ModelRow = std::tuple<std::optional<int>, std::optional<int>, std::optional<int>, std::vector<int>>;

class Model {
 public:
  std::vector<Write> writes;

  std::vector<ModelRow> rows(Seconds now) const {
    const auto shared = value_of(
        now, deleted_through([](const Write& write) { return write.kind == Write::kDeletePartition; }),
        [](const Write& write) { return write.kind == Write::kSetStatic; });
    std::vector<ModelRow> all;
    for (int row = 0; row < kRows; ++row) {
      const auto is = [row](auto... kinds) {
        return [=](const Write& write) { return write.row == row && ((write.kind == kinds) || ...); };
      };
      const int gone = deleted_through([&](const Write& write) {
        return write.kind == Write::kDeletePartition || is(Write::kDeleteRow)(write) ||
               (write.kind == Write::kDeleteRange && write.row <= row && row <= write.last_row);
      });
      const auto value = value_of(now, std::max(gone, deleted_through(is(Write::kDeleteValue))),
                                  is(Write::kInsert, Write::kSetValue));
      std::vector<int> elements;
      for (int element = 0; element < kElements; ++element) {
        const auto adds = [&](const Write& write) {
          return write.value == element && is(Write::kAddElement, Write::kSetElements)(write);
        };
        if (value_of(now, std::max(gone, deleted_through(is(Write::kSetElements)) - 1), adds))
          elements.push_back(element);
      }
      if (value || !elements.empty() || value_of(now, gone, is(Write::kInsert)))
        all.emplace_back(row, shared, value, elements);
    }
    if (all.empty() && shared) all.emplace_back(std::nullopt, shared, std::nullopt, std::vector<int>());
    return all;
  }

 private:
  int deleted_through(auto applies) const {
    int newest = -1;
    for (const Write& write : writes) newest = std::max(newest, applies(write) ? write.time : -1);
    return newest;
  }

  std::optional<int> value_of(Seconds now, int deleted, auto applies) const {
    const Write* best = nullptr;
    for (const Write& write : writes) {
      if (applies(write) && (best == nullptr || write.rank() > best->rank())) best = &write;
    }
    const bool lives =
        best != nullptr && best->time > deleted && (best->ttl == 0 || now < best->made_at + best->ttl);
    return lives ? std::optional(best->value) : std::nullopt;
  }
};

std::vector<ModelRow> stored_rows(Database& database, const std::string& rest) {
  std::vector<ModelRow> all;
  for (const Row row : database.run("SELECT c, s, v, e FROM ks.t " + rest)) {
    const auto number = [&](std::size_t position) { return must(row.get<std::optional<int>>(position)); };
    all.emplace_back(number(0), number(1), number(2), must(row.get<std::vector<int>>(3)));
  }
  return all;
}

void disturb(Database& database) {
  switch (pick(0, 24)) {
    case 0: return must(database.node().store().flush());
    case 1: return database.restart();
    case 2: return database.catch_up();
    case 3: return database.compact();
    case 4:
    case 5: return database.clock.advance(std::chrono::seconds(5));
    default: return;
  }
}

RC_GTEST_PROP(WritesAndDeletions, InAnyOrderReadAsTheModelSays, ()) {
  std::vector<Write> writes;
  for (int left = pick(1, 30); left > 0; --left) {
    const int row = pick(0, kRows - 1);
    writes.push_back({static_cast<Write::Kind>(pick(0, 12) % 9), row, pick(row, kRows),
                      pick(0, kElements - 1), pick(1, 8), *rc::gen::element(0, 0, 5, 10)});
  }
  Database database(pick(0, 1) == 0 ? std::optional(kTinyLimits) : std::nullopt);
  database.run("CREATE TABLE ks.t (k int, c int, s int STATIC, v int, e set<int>, PRIMARY KEY (k, c))");
  database.run("CREATE INDEX ON ks.t (v)");
  for (std::mt19937 shuffler(pick(0, 1000)); [[maybe_unused]] const int order : {1, 2, 3}) {
    database.run("TRUNCATE ks.t");
    std::ranges::shuffle(writes, shuffler);
    Model model;
    for (Write write : writes) {
      write.made_at = database.clock.now_seconds();
      RC_LOG() << write.cql() << '\n';
      database.run(write.cql());
      model.writes.push_back(write);
      disturb(database);
      std::vector<ModelRow> expected = model.rows(database.clock.now_seconds());
      RC_ASSERT(stored_rows(database, "") == expected);
      RC_ASSERT(stored_rows(database, "WHERE k = 0 ORDER BY c DESC") ==
                std::vector(expected.rbegin(), expected.rend()));
      std::erase_if(expected, [](const ModelRow& row) { return std::get<2>(row) != 1; });
      RC_ASSERT(stored_rows(database, "WHERE v = 1") == expected);
    }
  }
}

}  // namespace
}  // namespace sibila
