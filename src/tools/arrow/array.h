#pragma once

#include <optional>
#include <vector>

#include "base/result.h"
#include "tools/arrow/field.h"

namespace sibila::tools::arrow {

/// Values of one field, in Arrow's columnar layout. The list<int> values [7, 8], null and [9] are:
///
///   the list     validity 101    offsets 0 2 2 3
///   its child    validity none   values 7 8 9
class Array {
 public:
  /// The field must outlive it.
  explicit Array(const Field& field);

  /// Takes a value as CQL encodes it. One that the Arrow type cannot hold exactly is an error, after which
  /// the array is of no use.
  Result<> append(std::optional<BytesView> value);
  void clear();

  std::size_t length() const { return length_; }
  std::size_t null_count() const { return null_count_; }
  const std::vector<Array>& children() const { return children_; }
  /// In the order that Arrow gives for the type.
  std::vector<BytesView> buffers() const;
  /// Roughly, with those of the children.
  std::size_t bytes() const;

 private:
  bool has_offsets() const;
  void append_null();
  void end_value(bool is_valid);

  Result<> append_content(BytesView value);
  Result<> append_fixed(BytesView value);
  Result<> append_decimal(BytesView value);
  Result<> append_duration(BytesView value);
  Result<> append_fields(ByteReader& fields);
  Result<> append_elements(BytesView collection);
  Result<> append_vector(BytesView vector);
  Failure malformed() const;

  const Field* field_;
  std::size_t length_ = 0;
  std::size_t null_count_ = 0;
  Bytes validity_;  ///< Empty until the first null.
  Bytes offsets_;
  Bytes values_;
  std::vector<Array> children_;
};

}  // namespace sibila::tools::arrow
