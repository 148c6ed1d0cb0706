#include "replica/keys.h"

#include "model/mutation.h"
#include "storage/storage.h"
#include "types/key_codec.h"

namespace sibila::replica {
namespace {

constexpr std::uint64_t kTokenSign = std::uint64_t{1} << 63;
static_assert(storage::kPrefixSize == kGenerationSize + sizeof(ring::Token));

const types::Type& raw_bytes() {
  return *types::native(types::TypeKind::kBlob);
}

}  // namespace

Bytes token_prefix(schema::Generation generation, ring::Token token) {
  Bytes prefix;
  prefix.reserve(63);
  append_big_endian(prefix, generation);
  append_big_endian(prefix, static_cast<std::uint64_t>(token) ^ kTokenSign);
  return prefix;
}

KeyRange keys_between(schema::Generation generation, model::TokenRange tokens) {
  return {token_prefix(generation, tokens.first), tokens.last == ring::kMaxToken
                                                      ? keys_of(generation).upper
                                                      : token_prefix(generation, tokens.last + 1)};
}

ring::Token token_in(BytesView key) {
  return static_cast<ring::Token>(load_big_endian<std::uint64_t>(key.data() + kGenerationSize) ^ kTokenSign);
}

Bytes partition_prefix(schema::Generation generation, BytesView partition_key) {
  Bytes prefix = token_prefix(generation, ring::token_of(partition_key));
  types::append_key(prefix, raw_bytes(), partition_key, false);
  return prefix;
}

Result<BytesView> split_partition(BytesView key, Bytes& partition_key) {
  ByteReader reader(key);
  reader.take(storage::kPrefixSize);
  types::take_key(reader, raw_bytes(), false, partition_key);
  if (!reader.ok()) return damaged("partition key");
  return key.substr(0, key.size() - reader.rest().size());
}

Result<BytesView> place_in(const schema::Table& table, BytesView suffix) {
  ByteReader reader(suffix);
  if (reader.take_byte() == kRowTag) {
    for (const schema::Column& column : table.clustering()) {
      types::skip_key(reader, *column.type, column.descending);
    }
  }
  if (!reader.ok()) return damaged("clustering key");
  return suffix.substr(0, suffix.size() - reader.rest().size());
}

void append_element(Bytes& key, const schema::Column& column, BytesView element) {
  append_big_endian(key, column.id);
  types::append_key(key, *model::element_type(*column.type), element, false);
}

Failure damaged(std::string_view what) {
  return fail(ErrorCode::kIo, "A stored {} is damaged", what);
}

}  // namespace sibila::replica
