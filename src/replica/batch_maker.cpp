#include "replica/batch_maker.h"

#include <numeric>

#include "types/key_codec.h"

namespace sibila::replica {
namespace {

constexpr std::size_t kLongestKeptKey = 128;

}  // namespace

model::RowBatch BatchMaker::make(const model::Read& read, const model::RowView& partition,
                                 const store::LiveRows& rows) {
  const std::size_t keys = rows.suffixes().size();
  decode_clustering(read.table->clustering(), rows.suffixes());
  model::RowBatch batch{.partition = partition,
                        .clustering_keys = std::span(keys_).first(keys),
                        .clustering_values = std::span(values_).first(keys * read.table->clustering_size),
                        .columns = rows.columns()};
  std::span<model::RowBatch::Index> passing = std::span(indexes_).first(rows.size());
  std::iota(passing.begin(), passing.end(), 0);
  for (const model::Predicate& predicate : read.filter) passing = keep_matching(batch, predicate, passing);
  batch.rows = passing;
  return batch;
}

void BatchMaker::decode_clustering(std::span<const schema::Column> columns,
                                   std::span<const store::LiveRows::Value> suffixes) {
  if (const std::size_t count = columns.size() * suffixes.size(); decoded_.size() < count) {
    decoded_.resize(count);
    values_.resize(count);
  }
  const std::size_t decoded = columns.size() == 1 ? decode_words(columns.front(), suffixes) : 0;
  for (std::size_t row = decoded; row < suffixes.size(); ++row) {
    ByteReader key(*suffixes[row]);
    key.take_byte();  // The tag of a row.
    keys_[row] = key.rest();
    if (key.rest().size() > kLongestKeptKey) has_met_long_key_ = true;
    std::size_t at = row;
    for (const schema::Column& column : columns) {
      types::take_key(key, *column.type, column.descending, decoded_[at]);
      values_[at].emplace(decoded_[at]);
      at += suffixes.size();
    }
  }
}

std::size_t BatchMaker::decode_words(const schema::Column& column,
                                     std::span<const store::LiveRows::Value> suffixes) {
  const std::optional<types::WordKeys> words = types::WordKeys::of(*column.type, column.descending);
  if (!words) return 0;
  model::RowBatch::Value* const values = values_.data();
  for (std::size_t row = 0; row < suffixes.size(); ++row) {
    BytesView key = *suffixes[row];
    if (key.size() != 1 + types::WordKeys::kKeySize) return row;
    key.remove_prefix(1);  // The tag of a row.
    if (!words->opens(key)) return row;
    keys_[row] = key;
    words->decode(key, words_[row].data());
    values[row].emplace(words_[row].data(), words_[row].size());
  }
  return suffixes.size();
}

void BatchMaker::release_large_buffers() {
  if (std::exchange(has_met_long_key_, false)) decoded_.clear();
}

}  // namespace sibila::replica
