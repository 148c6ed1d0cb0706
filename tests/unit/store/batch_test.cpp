#include "store/batch.h"

#include "unit/store/random_records.h"

namespace sibila::store {
namespace {

Bytes record_bytes(const Record& record) {
  Bytes bytes;
  encode_record(record, bytes);
  return bytes;
}

/// The batch that has the changes that a reader finds. Nothing if the reader fails.
std::optional<Bytes> rewritten(BytesView bytes) {
  Batch copy;
  BatchReader reader(bytes);
  while (reader.next_partition()) {
    copy.begin_partition(reader.table(), reader.partition(), reader.form());
    for (Change change; reader.next_change(change);) {
      Record record;
      if (change.kind != Change::Kind::kDeletion) must(decode_record(change.record, record));
      if (change.kind == Change::Kind::kDeletion)
        copy.add_deletion(change.suffix, change.end, change.deletion);
      if (change.kind == Change::Kind::kRecord) copy.add_record(change.suffix, record);
      if (change.kind == Change::Kind::kSequenced) copy.add_sequenced(change.suffix, record);
    }
    copy.end_partition();
  }
  return reader.ok() ? std::optional(copy.bytes) : std::nullopt;
}

Batch small_batch() {
  Batch batch;
  batch.begin_partition(7, "k");
  batch.add_record("a", {.marker = model::Stamp{3}});
  batch.add_deletion("b", "c", {.timestamp = 4, .made_at = 5});
  batch.end_partition();
  return batch;
}

TEST(Records, HaveTheseBytes) {
  const model::Stamp stamp{.timestamp = 3, .ttl = 9, .expires_at = 10};
  const Record record{.marker = stamp,
                      .cells = {{1, Cell::Kind::kValue, stamp, "v"}, {2, Cell::Kind::kTombstone, {2, 0, 1}}}};
  EXPECT_EQ(record_bytes(record),
            hex("01 06 0a 02"  // A marker: written at 3, with a TTL of 9, expiring a second later than usual.
                "08 0176"      // Column 1: a value, "v".
                "16 01 01 02"));  // Column 2: a tombstone with its own stamp, one earlier, made at second 1.
}

TEST(Records, ComeBack) {
  for_seeds(500, [](Dice& dice) {
    const Record record = any_record(dice, any_columns(dice));
    const Bytes bytes = record_bytes(record);
    Record found;
    must(decode_record(bytes, found));
    EXPECT_TRUE(are_alike(found, record));
  });
}

TEST(Batches, HaveTheseBytes) {
  EXPECT_EQ(small_batch().bytes, hex("02 07 016b"          // A hashed partition of table 7, "k".
                                     "01 0161 03010600"    // At "a", a record of three bytes.
                                     "02 0162 0163 08 0a"  // From "b" to "c", a deletion at 4, made at 5.
                                     "00"));
}

TEST(Batches, AreRefusedIfCutShort) {
  const Bytes whole = small_batch().bytes;
  for (std::size_t size = 1; size < whole.size(); ++size)
    EXPECT_EQ(rewritten(whole.substr(0, size)), std::nullopt);
}

TEST(Batches, ComeBack) {
  for_seeds(200, [](Dice& dice) {
    Batch batch;
    while (!dice.one_in(3)) {
      batch.begin_partition(any_integer(dice), dice.bytes(dice.below(200)),
                            dice.among({Form::kHashed, Form::kOrdered}));
      while (!dice.one_in(3)) {
        const Bytes suffix = "\2" + dice.bytes(dice.below(200));
        if (dice.one_in(2)) batch.add_record(suffix, any_record(dice, any_columns(dice)));
        if (dice.one_in(2)) batch.add_deletion(suffix, "\3", {any_integer(dice), any_integer(dice)});
      }
      batch.end_partition();
      if (dice.one_in(2)) batch.put(1, dice.bytes(3), dice.bytes(3));
      if (dice.one_in(2)) batch.erase(1, dice.bytes(3));
    }
    EXPECT_EQ(rewritten(batch.bytes), batch.bytes);
  });
}

}  // namespace
}  // namespace sibila::store
