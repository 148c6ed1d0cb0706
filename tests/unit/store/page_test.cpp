#include "store/checksum.h"
#include "store/segment/page_writer.h"
#include "unit/store/random_records.h"

namespace sibila::store {
namespace {

PagePtr parse_page(Bytes bytes) {
  append_checksum(bytes);
  return Page::parse(std::move(bytes));
}

/// Ascending. Some partitions share a token.
std::vector<Position> any_keys(Dice& dice) {
  const Values partitions(dice);
  const Values suffixes(dice);
  const std::size_t entries_in_partition = 1 + dice.below(30);
  std::vector<Position> keys(dice.one_in(40) ? kMostEntriesInPage : 1 + dice.below(40));
  Position key;
  for (Position& one : keys) {
    if (dice.one_in(entries_in_partition)) {
      if (!dice.one_in(4)) key.token = any_integer(dice);
      key.partition = partitions.next(dice);
    }
    key.suffix = suffixes.next(dice);
    one = key;
  }
  std::ranges::sort(keys, std::less(), &Position::key);
  keys.erase(std::ranges::unique(keys, std::equal_to(), &Position::key).begin(), keys.end());
  return keys;
}

Bytes small_page() {
  PageWriter writer;
  for (const Timestamp time : {1, 2}) {
    const Bytes digit = std::to_string(time);
    writer.add({.token = 5, .partition = "k", .suffix = digit},
               {.marker = model::Stamp{time}, .cells = {{.column = 3, .stamp = {time}, .value = "v"}}});
  }
  Bytes bytes;
  writer.finish(bytes, Codec::kLz4);
  return bytes;
}

TEST(Pages, HaveTheseBytes) {
  EXPECT_EQ(small_page(), hex("02 01 01"              // Two entries, one partition, one column.
                              "000a 00016b 0004"      // Token 5, the key "k", which ends at entry 2.
                              "01 01 406202"          // Suffixes of one byte, from "1" in steps of 1.
                              "00 400202 0000 0000"   // Write times from 1 in steps of 1, and no expiry.
                              "02 0000"               // Both have a marker; no originals.
                              "03 02 0000 00 000176"  // Column 3: both have a value, of the row's stamp, "v".
                              "00"));                 // No filter.
}

TEST(Pages, AreRefusedIfCutShort) {
  const Bytes whole = small_page();
  ASSERT_NE(parse_page(whole), nullptr);
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_EQ(parse_page(whole.substr(0, size)), nullptr);
}

TEST(Pages, GiveBackAndFindEveryEntry) {
  // One writer makes them all, as it does in a segment.
  PageWriter writer;
  for_seeds(120, [&](Dice& dice) {
    const std::vector<Position> keys = any_keys(dice);
    const std::vector<Values> columns = any_columns(dice);
    std::vector<Record> records;
    for (const Position& key : keys) writer.add(key.key(), records.emplace_back(any_record(dice, columns)));
    Bytes bytes;
    writer.finish(bytes, dice.among({Codec::kNone, Codec::kLz4, Codec::kZstd}), "filter");

    const PagePtr page = parse_page(bytes);
    ASSERT_NE(page, nullptr);
    ASSERT_EQ(page->size(), keys.size());
    EXPECT_EQ(page->filter(), "filter");
    StringRoom partition;
    StringRoom suffix;
    Record record;
    RecordBuffers buffers;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const Key key = keys[i].key();
      ASSERT_TRUE(page->partition(page->partition_of(i), partition).with(page->suffix(i, suffix)) == key);
      ASSERT_TRUE(page->load(i, nullptr, record, buffers) && are_alike(record, records[i]));
      ASSERT_EQ(page->lower_bound(key).entry, i);
      ASSERT_EQ(page->lower_bound(Position::after(key).key()).entry, i + 1);
    }
  });
}

}  // namespace
}  // namespace sibila::store
