#include "views/ledger.h"

#include "schema/ledger.h"
#include "store/place.h"
#include "types/key_codec.h"

namespace sibila::views {
namespace {

Bytes ledger_clustering(const KeptView& view, std::initializer_list<BytesView> values) {
  return model::encode_prefix(*view.ledger, values);
}

model::Read read_of_ledger(const KeptView& view, BytesView partition, model::Slice slice) {
  return {.table = view.ledger,
          .partitions = model::PartitionKeys{Bytes(partition)},
          .slices = {std::move(slice)}};
}

}  // namespace

Seconds ledger_expiry(Seconds lasts_until, Timestamp version) {
  if (lasts_until == model::kNeverExpires) return lasts_until;
  return std::max(lasts_until, version / kMicrosPerSecond) + kLedgerMargin;
}

Bytes subject_of(Subject subject, BytesView clustering) {
  return Bytes(1, static_cast<char>(subject)).append(clustering);
}

Bytes joined_subject(std::size_t source, BytesView clustering) {
  return Bytes{static_cast<char>(Subject::kJoined), static_cast<char>(source)}.append(clustering);
}

model::RowWrite& put_in_ledger(Changes& changes, const KeptView& view, const LedgerKey& key,
                               Timestamp version, Seconds expires_at, std::optional<BytesView> value) {
  model::RowWrite& row = changes.put_row(
      view.ledger, key.partition, {ledger_clustering(view, {key.subject, key.entry})}, version, expires_at);
  if (value) changes.put_cell(row, schema::kLedgerValue, std::nullopt, changes.keep(*value), expires_at);
  return row;
}

void erase_in_ledger(Changes& changes, const KeptView& view, const LedgerKey& key, Timestamp version) {
  changes.erase_row(view.ledger, key.partition, ledger_clustering(view, {key.subject, key.entry}), version);
}

model::Read read_of_subject(const KeptView& view, BytesView partition, BytesView subject, BytesView first,
                            std::optional<BytesView> end) {
  return read_of_ledger(view, partition,
                        {ledger_clustering(view, {subject, first}),
                         end ? ledger_clustering(view, {subject, *end})
                             : model::after_prefix(ledger_clustering(view, {subject}))});
}

model::Read read_of_subjects(const KeptView& view, BytesView partition, BytesView first, BytesView end) {
  return read_of_ledger(view, partition, {ledger_clustering(view, {first}), ledger_clustering(view, {end})});
}

Result<Bytes> subject_in(const KeptView& view, BytesView clustering_key) {
  ByteReader in(clustering_key);
  Bytes subject;
  types::take_key(in, *view.ledger->clustering().front().type, false, subject);
  if (!in.ok() || subject.empty()) return store::damaged("ledger");
  return subject;
}

void append_row_key(Bytes& out, const RowKey& key) {
  append_sized(out, key.partition);
  out += key.clustering;
}

Result<RowKey> decode_row_key(BytesView encoded) {
  ByteReader in(encoded);
  RowKey key{Bytes(in.take_sized()), Bytes(in.rest())};
  if (!in.ok()) return store::damaged("ledger");
  return key;
}

}  // namespace sibila::views
