#include "unit/store/random_records.h"

namespace sibila::store {
namespace {

TEST(Counters, ThatFollowOthersAreWhatMergingThemGives) {
  std::size_t followers = 0;
  for_seeds(2000, [&](Dice& dice) {
    const auto any_counter = [&] {
      Bytes shards;
      for (const char id : {'\0', 'a', 'b'}) {
        if (dice.one_in(2)) continue;
        shards += Bytes(kShardIdSize, id) + big_endian(dice.between(0, 2)) + big_endian(dice.between(0, 1));
      }
      return shards;
    };
    const Bytes later = any_counter();
    const Bytes earlier = any_counter();
    if (!follows_counter(later, earlier)) return;
    ++followers;
    EXPECT_EQ(merge_counters(later, earlier), later);
  });
  EXPECT_GT(followers, 10);
}

}  // namespace
}  // namespace sibila::store
