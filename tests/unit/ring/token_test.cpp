#include "ring/token.h"

#include "unit/support/support.h"

namespace sibila::ring {
namespace {

// The tokens are Cassandra's. Bytes of 0x80 and above at the end of a key are where stock Murmur3 differs.
TEST(Token, IsCassandrasMurmur3) {
  EXPECT_EQ(token_of(big_endian(1)), -4069959284402364209);
  EXPECT_EQ(token_of(big_endian(-1)), 7297452126230313552);
  EXPECT_EQ(token_of("é"), 5461403030378599040);
  EXPECT_EQ(token_of(Bytes(17, '\xFF')), -4128212798341382003);
  EXPECT_EQ(token_of(compose_partition_key(std::vector<Bytes>{big_endian(1), "a"})), 6516349416904725244);
}

RC_GTEST_PROP(PartitionKey, SplitsIntoItsValues, ()) {
  const std::vector values{pick_bytes(0, 3), pick_bytes(0, 3), pick_bytes(0, 3)};
  const Bytes key = compose_partition_key(values);
  RC_ASSERT(std::ranges::equal(split_partition_key(key, 3).value(), values));
  RC_ASSERT(!split_partition_key(key, 2));
}

}  // namespace
}  // namespace sibila::ring
