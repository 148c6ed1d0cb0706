#include "store/memtable/partitions.h"

#include <set>

#include "unit/store/random_records.h"

namespace sibila::store {
namespace {

/// Many share a token: by their first eight bytes, or as if their hashes had collided.
Position any_partition(Dice& dice) {
  Bytes bytes(dice.among<std::size_t>({0, 7, 8, 16}), 'p');
  for (std::size_t left = dice.below(6); left > 0; --left) bytes.push_back(dice.among({'\0', '\1', '\xFF'}));
  if (dice.one_in(4)) return Position(Key{ordered_key("pppppppp").token, bytes});
  return Position(dice.one_in(2) ? ordered_key(bytes) : hashed_key(bytes));
}

TEST(MemoryPartitions, AreFoundAsInAnOrderedSet) {
  for_seeds(20, [](Dice& dice) {
    std::atomic<std::size_t> bytes = 0;
    Arena arena(bytes);
    MemoryPartitions partitions;
    std::set<TableKey> model;
    const auto are_same = [&](const MemoryPartitions::const_iterator& found,
                              std::set<TableKey>::iterator wanted) {
      return wanted == model.end() ? found == partitions.end()
                                   : found != partitions.end() && found->is_at(*wanted);
    };
    for (int step = 0; step < 3000; ++step) {
      const Position position = any_partition(dice);
      TableKey key{dice.below(3), position.key()};
      if (dice.one_in(2)) {
        const MemoryPartition& added = partitions.find_or_add(arena, key);
        ASSERT_TRUE(added.is_at(key));
        model.insert(added.sort_key());
      }
      if (dice.one_in(5)) key.key.suffix = "row";
      key.key.ends_token = dice.one_in(10);
      ASSERT_TRUE(are_same(partitions.find(key), model.find(key)));
      ASSERT_TRUE(are_same(partitions.lower_bound(key), model.lower_bound(key)));
      ASSERT_TRUE(are_same(partitions.upper_bound(key), model.upper_bound(key)));
    }
    EXPECT_TRUE(std::ranges::equal(partitions, model, &MemoryPartition::is_at));
  });
}

}  // namespace
}  // namespace sibila::store
