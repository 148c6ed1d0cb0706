#include "store/manifest.h"

#include "disk/memory_file_system.h"
#include "store/checksum.h"
#include "unit/store/random_records.h"

namespace sibila::store {
namespace {

class Manifests : public testing::Test {
 protected:
  static Manifest with_one(const Segment& segment) {
    Manifest manifest{.next_number = segment.number + 1, .clock = 3, .logs = {4}, .version = {.flushed = 5}};
    const store::Run run{
        .id = 6, .from = segment.first, .segments = {std::make_shared<const Segment>(segment)}};
    manifest.version.tables[7] = std::make_shared<const Runs>(Runs{std::make_shared<const store::Run>(run)});
    return manifest;
  }

  static auto members_of(const Segment& one) {
    const auto of_tree = [](const Tree& tree) {
      return std::tuple(tree.root.offset, tree.root.size, tree.index_levels, tree.entries, tree.bytes);
    };
    return std::tuple(one.number, one.bytes, one.crc, one.first.key(), one.last.key(), of_tree(one.rows),
                      of_tree(one.deletions), one.summary.latest_write, one.summary.live_until,
                      one.least_suffix, one.greatest_suffix, one.earliest_visible_write, one.dead_rows,
                      one.expiries.first, one.expiries.last, one.deaths.first, one.deaths.last,
                      one.latest_deletion);
  }

  disk::MemoryFileSystem disk_;
  SegmentFiles files_{disk_, 0};
};

TEST_F(Manifests, HaveTheseBytes) {
  const Segment segment{.number = 8,
                        .bytes = 100,
                        .crc = 9,
                        .first = Position(Key{1, "a"}),
                        .last = Position(Key{2, "b"}),
                        .rows = {.root = {60, 40}, .index_levels = 1, .entries = 2, .bytes = 100},
                        .summary = {1, 2},
                        .least_suffix = "c",
                        .greatest_suffix = "d",
                        .earliest_visible_write = 1,
                        .expiries = {2, 2},
                        .deaths = {2, 2},
                        .latest_deletion = 0};
  const Bytes bytes = encode_manifest(with_one(segment));
  EXPECT_EQ(without_checksum(bytes),
            "sibila store" + hex("09 05 06 0104"          // The next number, flushed, the clock, one log.
                                 "01 07 01 06 020161"     // One table, 7, with one run, 6, from "a".
                                 "01 08 64 09"            // One segment, 8, of 100 bytes with the CRC 9,
                                 "020161 040162"          // from "a" to "b".
                                 "3c28010264 0000000000"  // Its trees of rows and of deletions.
                                 "0204 0163 0164 02 00"   // Summary, suffixes, earliest write, dead rows.
                                 "0404 0404 00"));        // Expiries, deaths, the latest deletion.
}

TEST_F(Manifests, ComeBack) {
  for_seeds(100, [&](Dice& dice) {
    const auto any_tree = [&] {
      return Tree{{dice.below(1000), dice.next()},
                  1 + dice.below(kMostIndexLevels),
                  dice.next() | 1,
                  dice.below(1000)};
    };
    const Segment segment{.number = dice.next() / 2,
                          .bytes = dice.next() | 1024,
                          .crc = dice.next() >> 32,
                          .first = Position(Key{dice.between(-9, 0), dice.bytes(dice.below(200))}),
                          .last = Position(Key{dice.between(1, 9), dice.bytes(dice.below(200))}),
                          .rows = any_tree(),
                          .deletions = any_tree(),
                          .summary = {any_integer(dice), any_integer(dice)},
                          .least_suffix = dice.bytes(dice.below(33)),
                          .greatest_suffix = dice.bytes(dice.below(33)),
                          .earliest_visible_write = any_integer(dice),
                          .dead_rows = dice.next(),
                          .expiries = {any_integer(dice), any_integer(dice)},
                          .deaths = {any_integer(dice), any_integer(dice)},
                          .latest_deletion = any_integer(dice)};
    const Bytes bytes = encode_manifest(with_one(segment));
    const std::optional<Manifest> found = decode_manifest(bytes, files_);
    ASSERT_TRUE(found);
    EXPECT_TRUE(members_of(*found->version.runs_of(7)[0]->segments[0]) == members_of(segment));
    EXPECT_EQ(encode_manifest(*found), bytes);
  });
}

}  // namespace
}  // namespace sibila::store
