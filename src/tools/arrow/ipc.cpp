#include "tools/arrow/ipc.h"

#include <flatbuffers/flatbuffers.h>

namespace sibila::tools::arrow {
namespace {

// The numbers, and the order of each table's members, are those of Arrow's Schema.fbs and Message.fbs.
enum class MessageType : std::uint8_t { kSchema = 1, kRecordBatch = 3 };
enum class TypeId : std::uint8_t {
  kInt = 2,
  kFloatingPoint,
  kBinary,
  kUtf8,
  kBool,
  kDecimal,
  kDate,
  kTime,
  kTimestamp,
  kList = 12,
  kStruct,
  kFixedSizeBinary = 15,
  kFixedSizeList,
  kMap,
};
constexpr std::int16_t kVersion5 = 4;
constexpr std::int16_t kLittleEndian = 0;
constexpr std::int16_t kSinglePrecision = 1;
constexpr std::int16_t kDoublePrecision = 2;
constexpr std::int16_t kInDays = 0;
constexpr std::int16_t kInMilliseconds = 1;
constexpr std::int16_t kInNanoseconds = 3;

struct FieldNode {
  std::uint64_t length;
  std::uint64_t null_count;
};

struct BufferPlace {
  std::uint64_t offset;
  std::uint64_t length;
};

using Builder = flatbuffers::FlatBufferBuilder;
/// Of a table, a string or a vector. A member that is given an empty one is left out.
using Reference = flatbuffers::Offset<void>;

template <typename... Members>
Reference add_table(Builder& builder, Members... members) {
  const flatbuffers::uoffset_t start = builder.StartTable();
  flatbuffers::voffset_t index = 0;
  [[maybe_unused]] const auto add = [&]<typename Member>(Member member) {
    const flatbuffers::voffset_t slot = flatbuffers::FieldIndexToOffset(index++);
    if constexpr (std::is_arithmetic_v<Member>) {
      builder.AddElement(slot, member);
    } else {
      builder.AddOffset(slot, member);
    }
  };
  (add(members), ...);
  return {builder.EndTable(start)};
}

std::pair<TypeId, Reference> add_type(Builder& builder, const Field& field) {
  const auto bytes = static_cast<std::int32_t>(field.width);
  const std::int32_t bits = 8 * bytes;
  constexpr std::uint8_t kSigned = 1;
  switch (field.form) {
    case Form::kBoolean: return {TypeId::kBool, add_table(builder)};
    case Form::kInteger: return {TypeId::kInt, add_table(builder, bits, kSigned)};
    case Form::kFloating:
      return {TypeId::kFloatingPoint, add_table(builder, bits == 32 ? kSinglePrecision : kDoublePrecision)};
    case Form::kDecimal: return {TypeId::kDecimal, add_table(builder, kDecimalDigits, field.scale, bits)};
    case Form::kDate: return {TypeId::kDate, add_table(builder, kInDays)};
    case Form::kTime: return {TypeId::kTime, add_table(builder, kInNanoseconds, bits)};
    case Form::kTimestamp:
      return {TypeId::kTimestamp, add_table(builder, kInMilliseconds, builder.CreateString("UTC"))};
    case Form::kUuid: return {TypeId::kFixedSizeBinary, add_table(builder, bytes)};
    case Form::kBinary: return {TypeId::kBinary, add_table(builder)};
    case Form::kString:
    case Form::kAsText: return {TypeId::kUtf8, add_table(builder)};
    case Form::kDuration:
    case Form::kStruct: return {TypeId::kStruct, add_table(builder)};
    case Form::kList: return {TypeId::kList, add_table(builder)};
    case Form::kMap: return {TypeId::kMap, add_table(builder)};
    case Form::kVector:
      return {TypeId::kFixedSizeList, add_table(builder, static_cast<std::int32_t>(field.type->dimension))};
  }
  std::unreachable();
}

/// What makes sixteen bytes a UUID.
Reference add_uuid_metadata(Builder& builder) {
  const auto entry = [&](const char* key, const char* value) {
    return add_table(builder, builder.CreateString(key), builder.CreateString(value));
  };
  const std::vector entries{entry("ARROW:extension:name", "arrow.uuid"),
                            entry("ARROW:extension:metadata", "")};
  return builder.CreateVector(entries).Union();
}

Reference add_fields(Builder& builder, std::span<const Field> fields) {
  std::vector<Reference> added;
  for (const Field& field : fields) {
    const auto [type_id, type] = add_type(builder, field);
    const Reference no_dictionary;
    const Reference children = add_fields(builder, field.children);
    const Reference metadata = field.form == Form::kUuid ? add_uuid_metadata(builder) : Reference();
    added.push_back(add_table(builder, builder.CreateString(field.name), std::uint8_t{field.is_nullable},
                              std::to_underlying(type_id), type, no_dictionary, children, metadata));
  }
  return builder.CreateVector(added).Union();
}

std::size_t padded(std::size_t size) {
  return (size + 7) / 8 * 8;
}

/// The arrays of a batch, each before its children.
struct Body {
  std::vector<FieldNode> nodes;
  std::vector<BufferPlace> places;
  std::vector<BytesView> buffers;
  std::size_t size = 0;

  void add(std::span<const Array> arrays) {
    for (const Array& array : arrays) {
      nodes.push_back({array.length(), array.null_count()});
      for (const BytesView buffer : array.buffers()) {
        places.push_back({size, buffer.size()});
        buffers.push_back(buffer);
        size += padded(buffer.size());
      }
      add(array.children());
    }
  }
};

Bytes encapsulate(Builder& builder, MessageType type, Reference content, const Body& body) {
  builder.Finish(add_table(builder, kVersion5, std::to_underlying(type), content, std::uint64_t{body.size}));
  const BytesView header(reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize());
  Bytes message(sizeof(std::uint32_t), '\xFF');
  message.reserve(2 * sizeof(std::uint32_t) + padded(header.size()) + body.size);
  append_big_endian(message, std::byteswap(static_cast<std::uint32_t>(padded(header.size()))));
  const auto append_padded = [&](BytesView bytes) {
    message += bytes;
    message.resize(padded(message.size()));
  };
  append_padded(header);
  for (const BytesView buffer : body.buffers) append_padded(buffer);
  return message;
}

}  // namespace

Bytes encode_schema(std::span<const Field> fields) {
  Builder builder;
  const Reference schema = add_table(builder, kLittleEndian, add_fields(builder, fields));
  return encapsulate(builder, MessageType::kSchema, schema, {});
}

Bytes encode_batch(std::span<const Array> columns) {
  Body body;
  body.add(columns);
  Builder builder;
  const Reference batch =
      add_table(builder, std::uint64_t{columns.front().length()}, builder.CreateVectorOfStructs(body.nodes),
                builder.CreateVectorOfStructs(body.places));
  return encapsulate(builder, MessageType::kRecordBatch, batch, body);
}

}  // namespace sibila::tools::arrow
