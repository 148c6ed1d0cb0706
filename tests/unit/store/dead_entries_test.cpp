#include "unit/store/small_store.h"

// Reads cost what they return. The model trial checks that they miss nothing.
namespace sibila::store {
namespace {

class DeadEntries : public SmallStore, public testing::WithParamInterface<Cursor::Direction> {
 protected:
  static constexpr std::size_t kFew = 70;

  Scan scan_queue() {
    const Bytes partition = big_endian(0);
    const Key start = hashed_key(partition);
    return scan(start, start.with(kEndOfPartition), GetParam());
  }
};

INSTANTIATE_TEST_SUITE_P(, DeadEntries,
                         testing::Values(Cursor::Direction::kForwards, Cursor::Direction::kBackwards));

TEST_P(DeadEntries, ThatHaveExpiredAreSkippedByThePage) {
  must(store_->apply(rows(0, 0, 1)));
  must(store_->apply(rows(0, 1, 1000, 5)));
  must(store_->apply(rows(0, 1000, 1001)));
  must(store_->flush());
  clock_.advance(std::chrono::seconds(5));
  const Scan met = scan_queue();
  EXPECT_EQ(met.live, 2);
  EXPECT_LT(met.dead, kFew);
}

TEST_P(DeadEntries, UnderOneDeletionAreSkippedByThePage) {
  must(store_->apply(rows(0, 0, 1000)));
  must(store_->flush());
  delete_rows(0, 1, 999);
  const Scan met = scan_queue();
  EXPECT_EQ(met.live, 2);
  EXPECT_LT(met.dead, kFew);
}

TEST_P(DeadEntries, DeletedOneByOneAreWalkedOnceAndHideNoLaterWrite) {
  must(store_->apply(rows(0, 0, 1000)));
  must(store_->flush());
  for (int row = 1; row < 999; ++row) delete_rows(0, row, row + 1);
  EXPECT_EQ(scan_queue().live, 2);
  EXPECT_LT(scan_queue().dead, kFew);
  must(store_->apply(rows(0, 500, 501)));
  const Scan met = scan_queue();
  EXPECT_EQ(met.live, 3);
  EXPECT_LT(met.dead, kFew);
}

TEST_F(SmallStore, RowsDeletedOneByOneInAnotherRunArePassedByThePage) {
  limits_.pages.entries = 256;
  must(open());
  must(store_->apply(rows(0, 0, 2000)));
  must(store_->apply(rows(0, 2000, 3000)));
  must(store_->flush());
  for (int row = 0; row < 2000; ++row) {
    if (row != 700) delete_rows(0, row, row + 1);
  }
  must(store_->apply(rows(0, 1200, 1201)));
  must(store_->flush());
  const Scan met = scan();
  EXPECT_EQ(met.live, 1002);
  EXPECT_LT(met.dead, 400);
}

/// A long read does that, since it opens a new cursor for each of its turns.
TEST_P(DeadEntries, ThatWereWalkedInPiecesAreJumpedAtOnce) {
  must(store_->apply(rows(0, 0, 1000)));
  for (int row = 0; row < 1000; ++row) delete_rows(0, row, row + 1);
  must(store_->apply(rows(0, 1000, 1001)));
  const Bytes partition = big_endian(0);
  const Key start = hashed_key(partition);
  for (int row = 0; row < 1000; row += 10)
    scan(start.with(big_endian(row)), start.with(big_endian(row + 10)), GetParam());
  EXPECT_EQ(scan_queue().live, 1);
  const Scan met = scan_queue();
  EXPECT_EQ(met.live, 1);
  EXPECT_LE(met.dead, 4);
}

}  // namespace
}  // namespace sibila::store
