#pragma once

#include <span>

#include <boost/container/small_vector.hpp>

#include "schema/table.h"
#include "types/key_codec.h"

namespace sibila::replica {

/// Turns rows' clustering keys back into values. Its buffers serve row after row.
class ClusteringDecoder {
 public:
  explicit ClusteringDecoder(const schema::Table& table) : columns_(table.clustering()) {}

  /// Sets one value for each clustering column. They last until the next call, and no longer than
  /// `originals`.
  void decode(BytesView key, BytesView originals, std::span<BytesView> values) {
    decoded_.resize(columns_.size());
    ByteReader encoded(key);
    ByteReader as_written(originals);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      types::take_key(encoded, *columns_[i].type, columns_[i].descending, decoded_[i]);
      values[i] = as_written.at_end() ? decoded_[i] : as_written.take_sized();
    }
  }

 private:
  const std::span<const schema::Column> columns_;
  boost::container::small_vector<Bytes, 4> decoded_;
};

}  // namespace sibila::replica
