#include "types/key_codec.h"

#include "unit/support/random_values.h"

namespace sibila::types {
namespace {

Bytes key_of(const Type& type, BytesView value, bool descending) {
  Bytes key;
  append_key(key, type, value, descending);
  return key;
}

RC_GTEST_PROP(KeyCodec, KeysCompareAsTheirValuesDo, (bool descending)) {
  for (int round = 0; round < 50; ++round) {
    const TypePtr type = pick_type();
    const Bytes a = pick_value(*type);
    const Bytes b = pick(0, 9) == 0 && validate(*type, "") ? Bytes() : pick_value(*type);
    RC_LOG() << to_cql(*type) << ' ' << to_hex(a) << ' ' << to_hex(b) << '\n';
    const Bytes key_a = key_of(*type, a, descending);
    const Bytes key_b = key_of(*type, b, descending);
    const int order = compare(*type, a, b);
    RC_ASSERT((key_a == key_b) == (order == 0));
    RC_ASSERT(order == 0 || (key_a < key_b) == ((order < 0) != descending));
    RC_ASSERT(order == 0 || (!key_a.starts_with(key_b) && !key_b.starts_with(key_a)));
  }
}

RC_GTEST_PROP(KeyCodec, AKeyGivesBackItsValue, (bool descending)) {
  for (int round = 0; round < 20; ++round) {
    const TypePtr type = pick_type();
    const Bytes value = pick_value(*type);
    const Bytes keys = key_of(*type, value, descending) + "rest";
    ByteReader reader(keys);
    Bytes restored;
    take_key(reader, *type, descending, restored);
    RC_ASSERT(reader.rest() == "rest");
    RC_ASSERT(compare(*type, value, restored) == 0);
    RC_ASSERT(key_is_lossy(*type) || value == restored);
  }
}

}  // namespace
}  // namespace sibila::types
