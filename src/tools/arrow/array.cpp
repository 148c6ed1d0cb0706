#include "tools/arrow/array.h"

#include <limits>

#include "tools/arrow/decimal.h"
#include "tools/files/table.h"
#include "tools/files/values.h"
#include "types/big_number.h"
#include "types/composite.h"
#include "types/duration.h"
#include "types/scalar.h"

namespace sibila::tools::arrow {
namespace {

static_assert(std::endian::native == std::endian::little, "The schema says that numbers are little-endian");

template <typename Number>
void append_number(Bytes& out, Number number) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

/// `index` is the number of bits so far. Those after it may hold anything.
void append_bit(Bytes& bitmap, std::size_t index, bool is_set) {
  if (index / 8 == bitmap.size()) bitmap.push_back(0);
  const int mask = 1 << (index % 8);
  bitmap.back() = static_cast<char>(is_set ? bitmap.back() | mask : bitmap.back() & ~mask);
}

/// CQL lets a value of any type have no bytes, which is not a null.
bool has_empty_value(Form form) {
  return form == Form::kBinary || form == Form::kString || form == Form::kAsText || form == Form::kStruct;
}

}  // namespace

Array::Array(const Field& field) : field_(&field), children_(field.children.begin(), field.children.end()) {
  clear();
}

void Array::clear() {
  length_ = 0;
  null_count_ = 0;
  validity_.clear();
  offsets_.assign(has_offsets() ? sizeof(std::int32_t) : 0, '\0');
  values_.clear();
  for (Array& child : children_) child.clear();
}

bool Array::has_offsets() const {
  const Form form = field_->form;
  return form == Form::kBinary || form == Form::kString || form == Form::kAsText || form == Form::kList ||
         form == Form::kMap;
}

std::vector<BytesView> Array::buffers() const {
  std::vector<BytesView> buffers{validity_};
  if (has_offsets()) buffers.emplace_back(offsets_);
  if (children_.empty()) buffers.emplace_back(values_);
  return buffers;
}

std::size_t Array::bytes() const {
  std::size_t total = offsets_.size() + values_.size();
  for (const Array& child : children_) total += child.bytes();
  return total;
}

Result<> Array::append(std::optional<BytesView> value) {
  if (!value) {
    if (!field_->is_nullable) return invalid("Arrow has no maps with a null key");
    append_null();
    return {};
  }
  if (value->empty() && !has_empty_value(field_->form))
    return invalid("Arrow has no empty {}, which is neither a value nor a null",
                   types::to_cql(*field_->type));
  TRY(append_content(*value));
  end_value(true);
  return {};
}

/// A null takes the room of a value, unless there are offsets to say that it takes none.
void Array::append_null() {
  if (field_->form == Form::kBoolean) append_bit(values_, length_, false);
  values_.append(field_->width, '\0');
  if (!has_offsets()) {
    const std::size_t count = field_->form == Form::kVector ? field_->type->dimension : 1;
    for (Array& child : children_) {
      for (std::size_t i = 0; i < count; ++i) child.append_null();
    }
  }
  if (null_count_++ == 0) validity_.assign((length_ + 7) / 8, '\xFF');
  end_value(false);
}

void Array::end_value(bool is_valid) {
  if (null_count_ > 0) append_bit(validity_, length_, is_valid);
  if (has_offsets())
    append_number(offsets_,
                  static_cast<std::int32_t>(children_.empty() ? values_.size() : children_[0].length_));
  ++length_;
}

Result<> Array::append_content(BytesView value) {
  switch (field_->form) {
    case Form::kBoolean: append_bit(values_, length_, types::decode_boolean(value)); return {};
    case Form::kInteger:
    case Form::kFloating:
    case Form::kDate:
    case Form::kTime:
    case Form::kTimestamp:
    case Form::kUuid: return append_fixed(value);
    case Form::kDecimal: return append_decimal(value);
    case Form::kBinary:
    case Form::kString: values_ += value; return {};
    case Form::kAsText: files::append_as_text(values_, *field_->type, value); return {};
    case Form::kDuration: return append_duration(value);
    case Form::kStruct: {
      ByteReader fields(value);
      return append_fields(fields);
    }
    case Form::kList:
    case Form::kMap: return append_elements(value);
    case Form::kVector: return append_vector(value);
  }
  std::unreachable();
}

Result<> Array::append_fixed(BytesView value) {
  if (value.size() != field_->width) return malformed();
  if (field_->form == Form::kDate) {
    const std::int32_t days = types::decode_date(value);
    if (std::abs(std::int64_t{days}) == std::numeric_limits<std::int32_t>::max())
      return invalid("DuckDB takes the date {} days from 1970 for an infinity", days);
    append_number(values_, days);
  } else if (value.size() == sizeof(std::int64_t)) {
    append_number(values_, load_big_endian<std::int64_t>(value.data()));
  } else if (value.size() == sizeof(std::int32_t)) {
    append_number(values_, load_big_endian<std::int32_t>(value.data()));
  } else if (value.size() == sizeof(std::int16_t)) {
    append_number(values_, load_big_endian<std::int16_t>(value.data()));
  } else {
    values_ += value;  // A tinyint or a UUID, which have no byte order.
  }
  return {};
}

Result<> Array::append_decimal(BytesView value) {
  const bool is_varint = field_->type->kind == types::TypeKind::kVarint;
  if (!is_varint && value.size() <= sizeof(std::int32_t)) return malformed();
  const std::optional<Int128> number =
      is_varint ? rescale(types::varint_to_decimal(value), 0) : rescale(value, field_->scale);
  if (!number) {
    return invalid("{} does not fit DECIMAL({}, {}){}",
                   files::excerpt(is_varint ? types::format_varint(value) : types::format_decimal(value)),
                   kDecimalDigits, field_->scale, is_varint ? "" : ", whose scale --scale sets");
  }
  append_number(values_, *number);
  return {};
}

Result<> Array::append_duration(BytesView value) {
  const types::Duration duration = TRY(types::decode_duration(value));
  TRY(children_[0].append(types::encode_int(duration.months)));
  TRY(children_[1].append(types::encode_int(duration.days)));
  return children_[2].append(types::encode_bigint(duration.nanoseconds));
}

/// A value that was written before its type gained fields ends early.
Result<> Array::append_fields(ByteReader& fields) {
  for (Array& child : children_) TRY(child.append(fields.at_end() ? std::nullopt : fields.take_value()));
  if (!fields.ok()) return malformed();
  return {};
}

Result<> Array::append_elements(BytesView collection) {
  ByteReader elements(collection);
  Array& child = children_[0];
  for (auto left = elements.take_big_endian<std::int32_t>(); left > 0; --left) {
    if (elements.at_end()) return malformed();
    if (field_->form == Form::kMap) {
      TRY(child.append_fields(elements));
      child.end_value(true);
    } else {
      TRY(child.append(elements.take_value()));
    }
  }
  if (!elements.ok()) return malformed();
  return {};
}

Result<> Array::append_vector(BytesView vector) {
  const std::vector<BytesView> elements = types::split_vector(*field_->type, vector);
  if (elements.size() != field_->type->dimension) return malformed();
  for (const BytesView element : elements) TRY(children_[0].append(element));
  return {};
}

Failure Array::malformed() const {
  return invalid("The server sent bytes that are no {}", types::to_cql(*field_->type));
}

}  // namespace sibila::tools::arrow
