#include "upgrade/old_metadata.h"

#include "messages.pb.h"
#include "model/soundness.h"
#include "replica/acceptor_key.h"
#include "replica/unrepaired_span.h"
#include "schema/change.h"
#include "upgrade/old_encoding.h"

namespace sibila::upgrade {
namespace {

using replica::Section;

constexpr BytesView kClusterKey = "C";

Result<> read_section(const OldStore& old, Section section, const EntryVisitor& visit) {
  const char letter = std::to_underlying(section);
  OldStore::Cursor cursor(old, OldStore::Family::kMetadata, Bytes(1, static_cast<char>(letter + 1)));
  TRY(cursor.seek(BytesView(&letter, 1)));
  while (cursor.is_valid()) {
    TRY(visit(section, cursor.key().substr(1), cursor.value()));
    TRY(cursor.next());
  }
  return {};
}

template <typename Message>
Result<Message> parse_message(BytesView stored) {
  Message message;
  if (!message.ParseFromArray(stored.data(), static_cast<int>(stored.size())))
    return store::damaged("entry of the cluster's");
  return message;
}

/// Every member must come to the same bytes, since a Paxos value is one value on all of them.
template <typename Message>
Result<Bytes> with_new_patch(BytesView stored) {
  Message message = TRY(parse_message<Message>(stored));
  message.set_patch(replica::encode_patch(TRY(decode_old_patch(message.patch()))));
  return message.SerializeAsString();
}

Result<Bytes> new_value(Section section, BytesView stored) {
  if (section == Section::kHint || section == Section::kBatch)
    return with_new_patch<cluster::wire::DeferredWrite>(stored);
  if (section != Section::kAcceptor) return Bytes(stored);
  auto acceptor = TRY(parse_message<cluster::wire::Acceptor>(stored));
  acceptor.set_value(TRY(with_new_patch<cluster::wire::Decision>(acceptor.value())));
  return acceptor.SerializeAsString();
}

}  // namespace

Result<std::vector<schema::TablePtr>> read_old_tables(const OldStore& old) {
  schema::Schema schema;
  TRY(read_section(old, Section::kLog, [&](Section /*log*/, BytesView /*epoch*/, BytesView change) {
    return schema::apply_change(schema, change);
  }));
  std::vector<schema::TablePtr> tables;
  for (const auto& [keyspace_name, keyspace] : schema.keyspaces) {
    for (const auto& [name, table] : keyspace->tables) tables.push_back(table);
  }
  std::ranges::sort(tables, {}, [](const schema::TablePtr& table) { return table->generation; });
  return tables;
}

Result<> read_old_sections(const OldStore& old, std::span<const schema::TablePtr> tables,
                           const EntryVisitor& visit) {
  for (const Section kept : {Section::kIdentity, Section::kLog, Section::kCluster, Section::kVote,
                             Section::kMark, Section::kAcceptor, Section::kHint, Section::kBatch}) {
    TRY(read_section(old, kept, [&](Section section, BytesView key, BytesView stored) -> Result<> {
      if (section != Section::kAcceptor) return visit(section, key, TRY(new_value(section, stored)));
      if (key.size() <= replica::kTokenPrefixSize) return store::damaged("entry of the cluster's");
      return visit(section, replica::acceptor_key(key), TRY(new_value(section, stored)));
    }));
  }
  const bool is_member = TRY(old.get(OldStore::Family::kMetadata, kClusterKey)).has_value();
  for (const schema::TablePtr& table : tables) {
    if (is_member) TRY(visit(Section::kUnrepaired, replica::UnrepairedSpan{table->generation}.key(), {}));
    for (const schema::Index& index : table->indexes)
      TRY(visit(Section::kBuilding, big_endian(index.generation), big_endian(table->generation)));
  }
  return {};
}

Timestamp old_clock(const OldStore& old) {
  // Release 0.1.0 did not store its clock. The kernel stamps files by a coarse one.
  constexpr Timestamp kFileTimeLag = 10'000;
  return old.last_written() + kFileTimeLag;
}

}  // namespace sibila::upgrade
