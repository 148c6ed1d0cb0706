#include <cmath>

#include <gmock/gmock.h>

#include "store/segment/bitmap.h"
#include "store/segment/filter.h"
#include "store/segment/stamps.h"
#include "store/segment/strings.h"
#include "unit/store/random_records.h"

namespace sibila::store {
namespace {

/// Reads all of the bytes with `take`, as a page does: with padding after them.
template <typename Take>
void read_whole(const Bytes& bytes, Take take) {
  const Bytes padded = bytes + Bytes(Integers::kPadding, '\xFF');
  ByteReader reader(BytesView(padded).substr(0, bytes.size()));
  take(reader);
  EXPECT_TRUE(reader.ok() && reader.at_end());
}

// Each of these gives the bytes, and checks that they give the values back.

Bytes integers_bytes(const std::vector<std::int64_t>& values) {
  Bytes bytes;
  encode_integers(bytes, values);
  read_whole(bytes, [&](ByteReader& reader) {
    const Integers integers(reader, values.size());
    for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(integers[i], values[i]) << "at " << i;
  });
  return bytes;
}

Bytes decimals_bytes(const std::vector<std::int64_t>& bits, std::size_t size) {
  Bytes bytes;
  if (!encode_decimals(bytes, bits, size)) return bytes;
  read_whole(bytes, [&](ByteReader& reader) {
    const Decimals decimals(reader, bits.size(), size);
    for (std::size_t i = 0; i < bits.size(); ++i) ASSERT_EQ(decimals[i], bits[i]) << "at " << i;
  });
  return bytes;
}

Bytes strings_bytes(const std::vector<std::optional<Bytes>>& values, Codec codec = Codec::kLz4) {
  StringsWriter writer;
  for (const std::optional<Bytes>& value : values) value ? writer.add(*value) : writer.add_unused();
  Bytes bytes;
  writer.encode(bytes, codec);
  read_whole(bytes, [&](ByteReader& reader) {
    const Strings strings(reader, values.size());
    ASSERT_TRUE(strings.expand());
    StringRoom scratch;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const BytesView found = strings.get(i, scratch);
      ASSERT_EQ(found, values[i].value_or(Bytes(found))) << "at " << i;
    }
  });
  return bytes;
}

Bytes bitmap_bytes(const std::vector<bool>& bits) {
  BitmapWriter writer;
  for (std::size_t i = 0; i < bits.size(); ++i) {
    if (bits[i]) writer.set(i);
  }
  Bytes bytes;
  writer.encode(bytes, bits.size());
  read_whole(bytes, [&](ByteReader& reader) {
    const Bitmap bitmap(reader, bits.size());
    std::size_t before = 0;
    for (std::size_t i = 0; i < bits.size(); ++i)
      ASSERT_EQ(bitmap.rank(i), bits[i] ? std::optional(before++) : std::nullopt) << "at " << i;
  });
  return bytes;
}

Bytes stamps_bytes(const std::vector<model::Stamp>& stamps, Timestamp base = 0) {
  StampsWriter writer;
  for (const model::Stamp& stamp : stamps) writer.add(stamp, base);
  Bytes bytes;
  writer.encode(bytes);
  read_whole(bytes, [&](ByteReader& reader) {
    const Stamps found(reader, stamps.size());
    for (std::size_t i = 0; i < stamps.size(); ++i) ASSERT_EQ(found.get(i, base), stamps[i]) << "at " << i;
  });
  return bytes;
}

std::int64_t float_bits(double value, std::size_t size = sizeof(double)) {
  return size == sizeof(float) ? std::bit_cast<std::int32_t>(static_cast<float>(value))
                               : std::bit_cast<std::int64_t>(value);
}

TEST(Integers, HaveTheseBytes) {
  EXPECT_EQ(integers_bytes({7, 7, 7}), hex("00 0e"));
  // A slope; base 1000; slope 300.
  EXPECT_EQ(integers_bytes({1000, 1300, 1600, 1900}), hex("40 d00f d804"));
  // A slope, a scale and one bit each; base 1000; slope 300; scale 300; 0, 0, 1.
  EXPECT_EQ(integers_bytes({1000, 1300, 1900}), hex("c1 d00f d804 ac02 04"));
  // Two bits each; base -1; 3, 0, 1, 3.
  EXPECT_EQ(integers_bytes({2, -1, 0, 2}), hex("02 01 d3"));
}

TEST(Integers, ComeBackWhateverTheirLineScaleAndWidth) {
  for_seeds(1500, [](Dice& dice) {
    const std::uint64_t base = any_integer(dice);
    const std::uint64_t slope = dice.one_in(2) ? 0 : any_integer(dice);
    const std::uint64_t scale = dice.one_in(2) ? 1 : any_integer(dice);
    const std::uint64_t mask = ~std::uint64_t{0} >> dice.below(64);
    std::vector<std::int64_t> values(dice.below(dice.one_in(30) ? 1025 : 12));
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<std::int64_t>(base + slope * i + scale * (dice.next() & mask));
    if (!values.empty() && dice.one_in(4)) values[dice.below(values.size())] = any_integer(dice);
    integers_bytes(values);
  });
}

TEST(Decimals, HaveTheseBytes) {
  // One place; 215, 217, 220 as a line with one bit each; no exception.
  EXPECT_EQ(decimals_bytes({float_bits(21.5), float_bits(21.7), float_bits(22)}, 8), hex("01 41ae030404 00"));
  // No places; all 5; one exception; at index 1; its bits.
  EXPECT_EQ(decimals_bytes({float_bits(5, 4), float_bits(-0.0, 4), float_bits(5, 4)}, 4),
            hex("00 000a 01 0002 00ffffffff0f"));
}

TEST(Decimals, ComeBackBitForBit) {
  using Double = std::numeric_limits<double>;
  int encoded = 0;
  for_seeds(600, [&](Dice& dice) {
    const std::size_t size = dice.one_in(2) ? sizeof(float) : sizeof(double);
    const double power = std::pow(10, dice.below(8));
    const std::int64_t most = std::int64_t{1} << dice.below(56);
    std::vector<std::int64_t> bits(1 + dice.below(60));
    for (std::int64_t& one : bits) {
      one = float_bits(static_cast<double>(dice.between(-most, most)) / power, size);
      if (dice.one_in(15))
        one = size == sizeof(float) ? static_cast<std::int32_t>(dice.next()) : any_integer(dice);
      if (dice.one_in(15)) {
        one = float_bits(dice.among({-0.0, 1.0 / 3, 1e15, Double::infinity(), -Double::infinity(),
                                     Double::quiet_NaN(), Double::signaling_NaN(), Double::denorm_min()}),
                         size);
      }
    }
    if (!decimals_bytes(bits, size).empty()) ++encoded;
  });
  EXPECT_GT(encoded, 300);
}

TEST(Strings, HaveTheseBytes) {
  EXPECT_EQ(strings_bytes({"ab", std::nullopt, "ab"}), hex("00 02 6162"));
  // Words of two bytes; from 1 in steps of 1.
  EXPECT_EQ(strings_bytes({hex("0001"), hex("0002"), hex("0003")}), hex("01 02 400202"));
  // Decimals of eight bytes; one place; 15 and 25; no exception.
  EXPECT_EQ(strings_bytes({big_endian(float_bits(1.5)), big_endian(float_bits(2.5))}),
            hex("02 08 01 401e14 00"));
  // Plain; they end at 1 and 3; not compressed; three bytes.
  EXPECT_EQ(strings_bytes({"a", "bc"}), hex("04 400204 00 03 616263"));
  // A dictionary of two; those same strings; 0, 1, 1, 0.
  EXPECT_EQ(strings_bytes({"a", "bc", "bc", "a"}), hex("03 02 044002040003616263 010006"));
}

TEST(Strings, ComeBackInEveryEncoding) {
  std::set<char> encodings;
  for_seeds(600, [&](Dice& dice) {
    const Values kind(dice);
    const auto used_for_each_unused = dice.among<std::size_t>({1, 2, 10, SIZE_MAX, SIZE_MAX});
    std::vector<std::optional<Bytes>> values(1 + dice.below(dice.one_in(10) ? 300 : 20));
    for (std::optional<Bytes>& value : values) {
      if (!dice.one_in(used_for_each_unused)) value = kind.next(dice);
    }
    encodings.insert(strings_bytes(values, dice.among({Codec::kNone, Codec::kLz4, Codec::kZstd})).front());
  });
  EXPECT_THAT(encodings, testing::ElementsAre(0, 1, 2, 3, 4));
}

TEST(Strings, AreSearchedAndReadInBatchesAsIfOneByOne) {
  for_seeds(600, [&](Dice& dice) {
    const Values kind(dice);
    std::vector<Bytes> values(1 + dice.below(40));
    for (Bytes& value : values) value = kind.next(dice);
    std::ranges::sort(values);
    read_whole(strings_bytes({values.begin(), values.end()}), [&](ByteReader& reader) {
      const Strings strings(reader, values.size());
      ASSERT_TRUE(strings.expand());
      const std::size_t begin = dice.below(values.size());
      for (const Bytes& near : {values[dice.below(values.size())], kind.next(dice)}) {
        for (const Bytes& key :
             {near, near + '\0', near + '\xFF', near.substr(0, dice.below(near.size() + 1))}) {
          const auto expected = std::ranges::lower_bound(std::span(values).subspan(begin), key);
          ASSERT_EQ(strings.lower_bound(begin, values.size(), key),
                    std::to_address(expected) - values.data());
        }
      }
      std::vector<std::optional<BytesView>> batch(begin + 1);
      std::vector<StringRoom> rooms(batch.size());
      strings.get_many(begin, true, batch, rooms.data());
      for (std::size_t i = 0; i <= begin; ++i) ASSERT_EQ(batch[i], values[begin - i]);
    });
  });
}

TEST(Bitmaps, HaveTheseBytes) {
  EXPECT_EQ(bitmap_bytes({false, false}), hex("00"));
  EXPECT_EQ(bitmap_bytes({true, true}), hex("02"));
  EXPECT_EQ(bitmap_bytes({true, false, true}), hex("02 05"));
}

TEST(Bitmaps, RankEveryEntry) {
  for_seeds(100, [](Dice& dice) {
    std::vector<bool> bits(dice.one_in(10) ? kMostEntriesInPage : 1 + dice.below(200));
    const std::size_t rarity = 1 + dice.below(20);
    for (auto&& bit : bits) bit = dice.one_in(rarity);
    bitmap_bytes(bits);
  });
}

TEST(Stamps, HaveTheseBytes) {
  // No dictionary. Write times from 1 s in steps of 1 s; a TTL of 9, plus one; each expires when that says.
  EXPECT_EQ(stamps_bytes({{1'000'000, 9, 10}, {2'000'000, 9, 11}}), hex("00 4080897a80897a 0014 0000"));
  // A dictionary of two; a bit for each entry; write times from 5 in steps of 2; no TTL and no expiry.
  std::vector<model::Stamp> shared(16, {.timestamp = 5});
  shared[1].timestamp = 7;
  EXPECT_EQ(stamps_bytes(shared), hex("02 01000200 400a04 0000 0000"));
}

TEST(Stamps, ComeBack) {
  for_seeds(300, [](Dice& dice) {
    std::vector<model::Stamp> different(1 + dice.below(30));
    for (model::Stamp& stamp : different) stamp = any_stamp(dice);
    std::vector<model::Stamp> stamps(1 + dice.below(100));
    for (model::Stamp& stamp : stamps) stamp = different[dice.below(different.size())];
    stamps_bytes(stamps, any_integer(dice));
  });
}

TEST(Compression, IsUsedOnlyWhereItSavesAndIsUndone) {
  for (const Codec codec : {Codec::kLz4, Codec::kZstd}) {
    for (const Bytes& original : {Bytes(), Dice(1).bytes(5000), Bytes(5000, 'a'), Bytes(8 << 20, '\0')}) {
      Bytes stored;
      append_compressed(stored, original, codec);
      read_whole(stored, [&](ByteReader& reader) {
        const Compressed compressed = Compressed::take(reader);
        const bool repeats = !original.empty() && original.starts_with(BytesView(original).substr(1));
        EXPECT_EQ(compressed.codec, repeats ? codec : Codec::kNone);
        Bytes expanded;
        EXPECT_TRUE(compressed.expand(expanded) && expanded == original);
      });
    }
  }
}

TEST(Filters, PassEveryKeyThatTheyHoldAndFewOthers) {
  std::vector<std::uint64_t> hashes;
  for (int key = 0; key < 1000; ++key) hashes.push_back(filter_hash(std::to_string(key)));
  const Bytes filter = make_filter(hashes);
  for (const std::uint64_t hash : hashes) ASSERT_TRUE(filter_may_hold(filter, hash));
  int passed = 0;
  for (int key = 1000; key < 11'000; ++key)
    passed += filter_may_hold(filter, filter_hash(std::to_string(key))) ? 1 : 0;
  EXPECT_LT(passed, 150);
}

TEST(Checksums, AreXxh3) {
  EXPECT_EQ(checksum(""), 0x2D06800538D394C2);
}

}  // namespace
}  // namespace sibila::store
