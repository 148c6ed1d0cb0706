#include "store/batch.h"

#include "base/pooled.h"
#include "store/varint.h"

namespace sibila::store {

void Batch::begin_partition(TableId table, BytesView partition, Form form) {
  append_up_to(bytes, 1 + 2 * kLongestVarint + partition.size(), [&](char* to) {
    *to = static_cast<char>(form);
    return store_sized(store_varint(to + 1, table), partition);
  });
}

void Batch::add_record(BytesView suffix, const Record& record) {
  encode_record(record, record_);
  add_encoded_record(suffix, record_);
}

void Batch::add_encoded_record(BytesView suffix, BytesView record) {
  append_up_to(bytes, 1 + 2 * kLongestVarint + suffix.size() + record.size(), [&](char* to) {
    *to = static_cast<char>(Change::Kind::kRecord);
    return store_sized(store_sized(to + 1, suffix), record);
  });
}

void Batch::add_deletion(BytesView start, BytesView end, model::Deletion deletion) {
  if (start >= end) return;
  bytes.push_back(static_cast<char>(Change::Kind::kDeletion));
  append_sized(bytes, start);
  append_sized(bytes, end);
  append_signed_varint(bytes, deletion.timestamp);
  append_signed_varint(bytes, deletion.made_at);
}

void Batch::add_sequenced(BytesView suffix, const Record& record) {
  const std::size_t start = bytes.size();
  add_record(suffix, record);
  bytes[start] = static_cast<char>(Change::Kind::kSequenced);
}

void Batch::put(TableId table, BytesView key, BytesView value) {
  begin_partition(table, key, Form::kOrdered);
  add_sequenced({}, {.cells = {{.value = value}}});
  end_partition();
}

void Batch::erase(TableId table, BytesView key) {
  begin_partition(table, key, Form::kOrdered);
  add_sequenced({}, {.cells = {{.kind = Cell::Kind::kTombstone, .stamp = {.expires_at = 0}}}});
  end_partition();
}

void Batch::clear_keeping(std::size_t most_bytes) {
  clock = 0;
  sibila::clear_keeping(bytes, most_bytes);
  sibila::clear_keeping(record_, most_bytes);
}

BytesView BatchReader::take_partition() {
  const BytesView from = rest();
  if (!next_partition()) return {};
  for (Change skipped; next_change(skipped);) {
  }
  return from.substr(0, from.size() - rest().size());
}

bool BatchReader::next_partition() {
  for (Change skipped; next_change(skipped);) {
  }
  if (reader_.at_end()) return false;
  form_ = static_cast<Form>(reader_.take_byte());
  table_ = reader_.take_varint();
  partition_ = reader_.take_sized();
  if (form_ != Form::kHashed && form_ != Form::kOrdered) reader_.mark_failed();
  is_in_partition_ = reader_.ok();
  return is_in_partition_;
}

bool BatchReader::next_change(Change& change) {
  if (!is_in_partition_) return false;
  const std::uint8_t kind = reader_.take_byte();
  is_in_partition_ = kind != 0;
  if (!is_in_partition_) return false;
  change.kind = static_cast<Change::Kind>(kind);
  change.suffix = reader_.take_sized();
  if (change.kind == Change::Kind::kDeletion) {
    change.end = reader_.take_sized();
    change.deletion.timestamp = take_signed_varint(reader_);
    change.deletion.made_at = take_signed_varint(reader_);
    if (change.suffix >= change.end || change.end >= kEndOfPartition) reader_.mark_failed();
  } else {
    change.record = reader_.take_sized();
    if (change.kind > Change::Kind::kSequenced || change.suffix >= kEndOfPartition) reader_.mark_failed();
  }
  return reader_.ok();
}

bool is_well_formed(BytesView batch) {
  BatchReader reader(batch);
  Record record;
  while (reader.next_partition()) {
    for (Change change; reader.next_change(change);) {
      if (change.kind != Change::Kind::kDeletion && !decode_record(change.record, record)) return false;
    }
  }
  return reader.ok();
}

}  // namespace sibila::store
