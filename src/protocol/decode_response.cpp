#include "protocol/decode_response.h"

#include <algorithm>
#include <utility>

#include "protocol/notation.h"
#include "protocol/result_codes.h"
#include "protocol/type_codec.h"
#include "ring/consistency.h"
#include "types/uuid.h"

namespace sibila::protocol {
namespace {

std::vector<ColumnSpec> take_specs(ByteReader& in, std::int32_t flags, std::int32_t count) {
  std::vector<ColumnSpec> specs;
  ColumnSpec spec;
  for (std::int32_t i = 0; i < count && in.ok(); ++i) {
    if (i == 0 || (flags & rows_flag::kOneTable) == 0) {
      spec.keyspace = take_string(in);
      spec.table = take_string(in);
    }
    spec.name = take_string(in);
    spec.type = take_type(in);
    specs.push_back(spec);
  }
  return specs;
}

/// Fills in all of Rows but the rows.
Rows take_metadata(ByteReader& in, const ColumnsPtr& known, Bytes id) {
  Rows rows;
  const std::int32_t flags = take_int(in);
  const std::int32_t count = take_int(in);
  if ((flags & rows_flag::kMorePages) != 0) rows.paging_state = in.take_value();
  if ((flags & rows_flag::kMetadataChanged) != 0) id = take_string(in);
  if ((flags & rows_flag::kNoMetadata) == 0) {
    rows.columns = std::make_shared<const Columns>(take_specs(in, flags, count), std::move(id));
  } else if (known && std::cmp_equal(known->specs.size(), count)) {
    rows.columns = known;
  } else {
    if (count != 0) in.mark_failed();
    rows.columns = std::make_shared<const Columns>(std::vector<ColumnSpec>(), std::move(id));
  }
  return rows;
}

Rows take_rows(ByteReader& in, const ColumnsPtr& known) {
  Rows rows = take_metadata(in, known, {});
  rows.count = take_int(in);
  if (rows.count < 0 || (rows.count > 0 && rows.columns->specs.empty())) in.mark_failed();
  rows.data = in.rest();
  for (std::size_t left = rows.count * rows.columns->specs.size(); left > 0 && in.ok(); --left)
    in.take_value();
  return rows;
}

Prepared take_prepared(ByteReader& in, int version) {
  Prepared prepared{.id = Bytes(take_string(in))};
  const Bytes columns_id(version >= 5 ? take_string(in) : "");
  const std::int32_t flags = take_int(in);
  const std::int32_t count = take_int(in);
  for (std::int32_t left = version >= 4 ? take_int(in) : 0; left > 0 && in.ok(); --left) {
    if (prepared.partition_key_markers.emplace_back(take_short(in)) >= count) in.mark_failed();
  }
  prepared.markers = take_specs(in, flags, count);
  prepared.columns = take_metadata(in, nullptr, columns_id).columns;
  return prepared;
}

template <typename Enum>
Enum take_word(ByteReader& in, std::span<const std::string_view> words) {
  const auto found = std::ranges::find(words, take_string(in));
  if (found == words.end()) in.mark_failed();
  return static_cast<Enum>(found == words.end() ? 0 : found - words.begin());
}

SchemaChange take_change(ByteReader& in) {
  SchemaChange change{.kind = take_word<SchemaChange::Kind>(in, kChangeKinds),
                      .target = take_word<SchemaChange::Target>(in, kChangeTargets),
                      .keyspace = std::string(take_string(in))};
  if (change.target != SchemaChange::Target::kKeyspace) change.name = take_string(in);
  return change;
}

void take_result(ByteReader& in, int version, const ColumnsPtr& known, Reply& reply) {
  switch (static_cast<ResultKind>(take_int(in))) {
    case ResultKind::kVoid: return;
    case ResultKind::kRows: reply.result = take_rows(in, known); return;
    case ResultKind::kSetKeyspace: reply.result = KeyspaceSet{std::string(take_string(in))}; return;
    case ResultKind::kPrepared: reply.result = take_prepared(in, version); return;
    case ResultKind::kSchemaChange: reply.result = take_change(in); return;
  }
  in.mark_failed();
}

ErrorDetails take_write_timeout(ByteReader& in, int version) {
  ErrorDetails details;
  const std::optional<Consistency> level = ring::consistency_from_code(take_short(in));
  if (!level) in.mark_failed();
  details.consistency = level.value_or(Consistency::kOne);
  details.received = take_int(in);
  details.required = take_int(in);
  details.write_type = take_string(in);
  if (version >= 5 && details.write_type == "CAS") details.contentions = take_short(in);
  return details;
}

Error take_error(ByteReader& in, int version) {
  Error error{.code = static_cast<ErrorCode>(take_int(in)), .message = std::string(take_string(in))};
  if (error.code == ErrorCode::kUnprepared) {
    error.details =
        std::make_shared<const ErrorDetails>(ErrorDetails{.statement_id = Bytes(take_string(in))});
  } else if (error.code == ErrorCode::kWriteTimeout) {
    error.details = std::make_shared<const ErrorDetails>(take_write_timeout(in, version));
  }
  return error;
}

}  // namespace

Result<Response> decode_response(const Frame& frame, const ColumnsPtr& known) {
  ByteReader in(frame.body);
  const auto has = [&](std::uint8_t flag) { return (frame.header.flags & flag) != 0; };
  Reply reply;
  if (has(frame_flag::kTracing)) reply.trace_id = in.take(types::kUuidSize);
  if (has(frame_flag::kWarnings)) reply.warnings = take_strings(in);
  if (has(frame_flag::kCustomPayload)) skip_bytes_map(in);
  Response response;
  switch (frame.header.opcode) {
    case Opcode::kError: response = take_error(in, frame.header.version); break;
    case Opcode::kReady:
    case Opcode::kSupported:
    case Opcode::kAuthSuccess: response = Accepted{}; break;
    case Opcode::kAuthenticate: response = Authenticate{std::string(take_string(in))}; break;
    case Opcode::kEvent: response = Event{std::string(take_string(in))}; break;
    case Opcode::kResult:
      take_result(in, frame.header.version, known, reply);
      response = std::move(reply);
      break;
    default: in.mark_failed();
  }
  if (in.ok() && frame.header.is_response) return response;
  return fail(ErrorCode::kProtocol, "The server sent a malformed response (opcode {})",
              static_cast<int>(frame.header.opcode));
}

}  // namespace sibila::protocol
