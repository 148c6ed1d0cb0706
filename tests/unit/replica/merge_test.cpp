#include "replica/deletion_list.h"
#include "store/counter.h"
#include "store/record.h"
#include "unit/support/support.h"

namespace sibila::replica {
namespace {

using namespace store;

model::Stamp pick_stamp() {
  const int ttl = pick(0, 2);
  if (ttl == 0) return {pick(1, 2)};
  return {pick(1, 2), ttl, pick(10, 11), static_cast<std::uint32_t>(pick(0, 1))};
}

Bytes pick_record() {
  const std::array values{pick_bytes(0, 1), pick_bytes(0, 1), pick_bytes(0, 1)};
  Record record;
  if (pick(0, 1) == 0) record.marker = pick_stamp();
  for (schema::ColumnId column = 0; column < values.size(); ++column) {
    const int choice = pick(0, 3);
    if (choice == 1) record.cells.push_back({column, Cell::Kind::kTombstone, {pick(1, 2), 0, pick(10, 11)}});
    if (choice > 1) record.cells.push_back({column, Cell::Kind::kValue, pick_stamp(), values[column]});
  }
  Bytes encoded;
  encode_record(record, encoded);
  return encoded;
}

Bytes merged(BytesView a, BytesView b) {
  Bytes out;
  RC_ASSERT(merge_records(a, b, out));
  return out;
}

RC_GTEST_PROP(Merge, IsCommutativeAssociativeAndIdempotent, ()) {
  for (int round = 0; round < 30; ++round) {
    const std::array record{pick_record(), pick_record(), pick_record()};
    RC_ASSERT(merged(record[0], record[1]) == merged(record[1], record[0]));
    RC_ASSERT(merged(merged(record[0], record[1]), record[2]) ==
              merged(record[0], merged(record[1], record[2])));
    RC_ASSERT(merged(record[0], record[0]) == record[0]);
  }
}

TEST(Counter, AShardThatArrivesTwiceCountsOnce) {
  const Bytes older = increment_counter("", Bytes(kShardIdSize, 'a'), 5, 1);
  const Bytes newer = increment_counter(older, Bytes(kShardIdSize, 'a'), -2, 2);
  const Bytes other = increment_counter("", Bytes(kShardIdSize, 'b'), 10, 1);
  EXPECT_EQ(counter_total(merge_counters(merge_counters(newer, other), merge_counters(older, other))), 13);
}

/// Of a record with one counter: a tombstone, or shards that were last added to by `time`.
Bytes counter_record(Timestamp time, std::optional<Bytes> shards) {
  Bytes encoded;
  encode_record({.cells = {shards ? Cell{0, Cell::Kind::kCounter, {time}, *shards}
                                  : Cell{0, Cell::Kind::kTombstone, {time, 0, 10}}}},
                encoded);
  return encoded;
}

Bytes pick_counter_record() {
  const Timestamp time = pick(1, 6);
  if (pick(0, 2) == 0) return counter_record(time, std::nullopt);
  Bytes shards;
  for (const char owner : {'a', 'b', 'c'}) {
    if (pick(0, 1) == 0)
      shards =
          increment_counter(shards, Bytes(kShardIdSize, owner), pick(1, 2), pick(1, static_cast<int>(time)));
  }
  return counter_record(time, shards);
}

RC_GTEST_PROP(Counter, MergesWithTombstonesInAnyOrder, ()) {
  for (int round = 0; round < 30; ++round) {
    const std::array record{pick_counter_record(), pick_counter_record(), pick_counter_record()};
    const Bytes all = merged(merged(record[0], record[1]), record[2]);
    RC_ASSERT(merged(record[0], record[1]) == merged(record[1], record[0]));
    RC_ASSERT(all == merged(record[0], merged(record[1], record[2])));
    RC_ASSERT(merged(all, record[0]) == all);
  }
}

TEST(Counter, KeepsOnlyWhatFollowsATombstoneOfTheFirstFormat) {
  // Column 0, deleted at the write time 2 in the second 10.
  const Bytes tombstone("\x00\x04\x01\x14\x02", 5);
  const Bytes before = counter_record(1, increment_counter("", Bytes(kShardIdSize, 'a'), 5, 1));
  const Bytes after = counter_record(3, increment_counter("", Bytes(kShardIdSize, 'b'), 7, 3));
  Bytes revived;
  Bytes with_old_copy;
  ASSERT_TRUE(merge_records(tombstone, after, revived) && merge_records(revived, before, with_old_copy));
  Record record;
  must(decode_record(with_old_copy, record));
  EXPECT_EQ(counter_total(record.cells.at(0).value), 7);
}

RC_GTEST_PROP(Deletions, GiveTheNewestThatCoversAPlace, ()) {
  DeletionList list;
  std::array<Timestamp, 10> expected;
  expected.fill(kNoTimestamp);
  const auto place = [](int number) { return Bytes{static_cast<char>('a' + number)}; };
  for (int left = pick(0, 8); left > 0; --left) {
    const int start = pick(0, 8);
    const int end = pick(start + 1, 9);
    const Timestamp time = pick(1, 5);
    list.add(place(start), place(end), {time, 0});
    for (int i = start; i < end; ++i) expected[i] = std::max(expected[i], time);
  }
  for (int i = 0; i < 10; ++i) RC_ASSERT(list.deleted_at(place(i)) == expected[i]);
}

}  // namespace
}  // namespace sibila::replica
