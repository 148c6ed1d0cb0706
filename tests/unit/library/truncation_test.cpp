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
    if (rows++ == 0) interruption_();
    return Next::kRow;
  }

  int rows = 0;

 private:
  std::function<void()> interruption_;
};

/// The parameter is a statement that retires what a read is using.
class ReadUnderWay : public testing::TestWithParam<std::string> {};

TEST_P(ReadUnderWay, GetsEveryRowAndOnlyThenIsTheSpaceReclaimed) {
  // More than a read visits in one turn, and than are erased one by one.
  constexpr int kRowsRead = 3000;
  Database database;
  database.run("CREATE TABLE ks.t (k int PRIMARY KEY, v int)");
  database.run("CREATE INDEX by_v ON ks.t (v)");
  for (int k = 0; k < kRowsRead; ++k) database.run(fmt::format("INSERT INTO ks.t (k, v) VALUES ({}, 7)", k));
  database.sweep();

  replica::Replica& replica = database.node().replica();
  const schema::TablePtr table = replica.schema()->find_table("ks", "t");
  model::Read read{.table = table, .partitions = model::TokenRange(), .slices = {{}}};
  schema::Generation retired = table->generation;
  if (GetParam().contains("INDEX")) {
    read.filter = {{table->find_column("v"), model::Predicate::Kind::kEq, {types::encode_int(7)}}};
    read.index = &table->indexes.front();
    retired = read.index->generation;
  }
  InterruptedCount count([&] {
    database.run(GetParam());
    database.sweep();
  });
  must(wait_for([&](Completion<> done) { replica.read(read, count, std::move(done)); }));
  EXPECT_EQ(count.rows, kRowsRead);

  database.sweep();
  const auto view = replica.storage().latest();
  const auto cursor = view->cursor(storage::Family::kLive, storage::Reach::kBulk);
  const replica::KeyRange keys = replica::keys_of(retired);
  cursor->seek(keys.lower, keys.upper);
  EXPECT_FALSE(cursor->valid());
}

INSTANTIATE_TEST_SUITE_P(Meeting, ReadUnderWay,
                         testing::Values("TRUNCATE ks.t", "DROP TABLE ks.t", "DROP INDEX ks.by_v"));

}  // namespace
}  // namespace sibila
