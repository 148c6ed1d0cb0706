#include "replica/keys.h"

#include "model/mutation.h"
#include "types/key_codec.h"

namespace sibila::replica {
namespace {

const types::Type& raw_bytes() {
  return *types::native(types::TypeKind::kBlob);
}

}  // namespace

Bytes token_prefix(schema::Generation generation, ring::Token token) {
  Bytes prefix = big_endian(generation);
  append_big_endian(prefix, token ^ ring::kMinToken);
  return prefix;
}

KeyRange keys_between(schema::Generation generation, model::TokenRange tokens) {
  return {token_prefix(generation, tokens.first), tokens.last == ring::kMaxToken
                                                      ? keys_of(generation).upper
                                                      : token_prefix(generation, tokens.last + 1)};
}

ring::Token token_in(BytesView key) {
  return load_big_endian<ring::Token>(key.data() + kGenerationSize) ^ ring::kMinToken;
}

void append_flat_key(Bytes& out, const store::Key& key) {
  append_big_endian(out, key.token ^ ring::kMinToken);
  types::append_key(out, raw_bytes(), key.partition, false);
  out += key.suffix;
}

Bytes flat_key(schema::Generation generation, const store::Key& key) {
  constexpr std::size_t kUsualSize = 63;
  Bytes flat;
  flat.reserve(kUsualSize);
  append_big_endian(flat, generation);
  append_flat_key(flat, key);
  return flat;
}

Bytes partition_prefix(schema::Generation generation, BytesView partition_key) {
  return flat_key(generation, store::hashed_key(partition_key));
}

store::Position take_flat_partition(ByteReader& reader) {
  store::Position partition;
  partition.token = reader.take_big_endian<ring::Token>() ^ ring::kMinToken;
  types::take_key(reader, raw_bytes(), false, partition.partition);
  return partition;
}

Result<BytesView> split_partition(BytesView key, Bytes& partition_key) {
  ByteReader reader(key);
  reader.take(kTokenPrefixSize);
  types::take_key(reader, raw_bytes(), false, partition_key);
  if (!reader.ok()) return damaged("partition key");
  return key.substr(0, key.size() - reader.rest().size());
}

Result<store::Position> position_of(schema::Generation generation, BytesView key) {
  const KeyRange table = keys_of(generation);
  if (key <= table.lower) return store::Position(store::kFirstKey);
  if (key >= table.upper) return store::Position(store::kLastKey);
  if (key.size() < kTokenPrefixSize) return damaged("key");
  if (key.size() == kTokenPrefixSize) return store::Position({token_in(key)});
  ByteReader reader(key.substr(kGenerationSize));
  store::Position position = take_flat_partition(reader);
  if (!reader.ok()) return damaged("partition key");
  position.suffix = std::min(reader.rest(), store::kEndOfPartition);
  return position;
}

void append_element(Bytes& key, const schema::Column& column, BytesView element) {
  append_big_endian(key, column.id);
  types::append_key(key, *model::element_type(*column.type), element, false);
}

}  // namespace sibila::replica
