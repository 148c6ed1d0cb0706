#include "base/wait.h"
#include "types/scalar.h"
#include "unit/library/database.h"

namespace sibila {
namespace {

/// Counts rows, and does something in the middle of the read.
class InterruptedCount final : public model::RowSink {
 public:
  explicit InterruptedCount(std::function<void()> interruption) : interruption_(std::move(interruption)) {}

  Next accept(const model::RowView& /*row*/) override {
    // On a thread of its own, since this one may be in a Turn.
    if (rows++ == 0) std::jthread(interruption_).join();
    return Next::kRow;
  }

  int rows = 0;

 private:
  std::function<void()> interruption_;
};

/// The parameter is a statement that retires what a read is using.
class ReadUnderWay : public testing::TestWithParam<std::string> {};

TEST_P(ReadUnderWay, GetsEveryRowAndOnlyThenIsTheSpaceReclaimed) {
  // More than a read visits in one turn.
  constexpr int kRowsRead = 3000;
  Database database;
  database.run("CREATE TABLE ks.t (k int PRIMARY KEY, v int)");
  database.run("CREATE INDEX by_v ON ks.t (v)");
  for (int k = 0; k < kRowsRead; ++k) database.run(fmt::format("INSERT INTO ks.t (k, v) VALUES ({}, 7)", k));
  database.compact();

  replica::Replica& replica = database.node().replica();
  const schema::TablePtr table = replica.schema()->find_table("ks", "t");
  model::Read read{.table = table, .partitions = model::TokenRange(), .slices = {{}}};
  schema::Generation retired = table->generation;
  if (GetParam().contains("INDEX")) {
    read.filter = {{table->find_column("v"), model::Predicate::Kind::kEq, {types::encode_int(7)}}};
    read.index = &table->indexes.front();
    retired = read.index->generation;
  }
  ASSERT_TRUE(database.node().store().usage().tables.contains(retired));
  InterruptedCount count([&] {
    database.run(GetParam());
    database.compact();
  });
  must(wait_for([&](Completion<> done) { replica.read(read, count, std::move(done)); }));
  EXPECT_EQ(count.rows, kRowsRead);

  database.compact();
  EXPECT_FALSE(database.node().store().usage().tables.contains(retired));
}

INSTANTIATE_TEST_SUITE_P(Meeting, ReadUnderWay,
                         testing::Values("TRUNCATE ks.t", "DROP TABLE ks.t", "DROP INDEX ks.by_v"));

}  // namespace
}  // namespace sibila
