#include "protocol/encode_response.h"

#include <algorithm>

#include "base/overloaded.h"
#include "protocol/notation.h"
#include "protocol/result_codes.h"
#include "protocol/type_codec.h"

namespace sibila::protocol {
namespace {

Bytes& begin_response(FrameWriter& writer, Addressee to, Opcode opcode, std::uint8_t flags = 0) {
  return writer.begin(
      {.version = to.version, .is_response = true, .flags = flags, .stream = to.stream, .opcode = opcode});
}

bool of_one_table(std::span<const ColumnSpec> specs) {
  return !specs.empty() && std::ranges::all_of(specs, [&](const ColumnSpec& spec) {
    return spec.keyspace == specs[0].keyspace && spec.table == specs[0].table;
  });
}

void append_specs(Bytes& out, std::span<const ColumnSpec> specs, bool one_table, int version) {
  for (const ColumnSpec& spec : specs) {
    if (!one_table || &spec == specs.data()) {
      append_string(out, spec.keyspace);
      append_string(out, spec.table);
    }
    append_string(out, spec.name);
    append_type(out, *spec.type, version);
  }
}

void append_metadata(Bytes& out, const Columns& columns, std::int32_t flags,
                     const std::optional<Bytes>& paging_state, int version) {
  const bool described = (flags & rows_flag::kNoMetadata) == 0;
  const bool one_table = described && of_one_table(columns.specs);
  append_int(out,
             flags | (one_table ? rows_flag::kOneTable : 0) | (paging_state ? rows_flag::kMorePages : 0));
  append_int(out, static_cast<std::int32_t>(columns.specs.size()));
  if (paging_state) append_value(out, *paging_state);
  if ((flags & rows_flag::kMetadataChanged) != 0) append_string(out, columns.id);
  if (described) append_specs(out, columns.specs, one_table, version);
}

void append_rows(Bytes& out, const Rows& rows, const KnownColumns& known, int version) {
  std::int32_t flags = 0;
  if (known.from_execute && !rows.columns->id.empty()) {
    if (version >= 5 && known.id != rows.columns->id) {
      flags = rows_flag::kMetadataChanged;
    } else if (known.skip) {
      flags = rows_flag::kNoMetadata;
    }
  }
  append_metadata(out, *rows.columns, flags, rows.paging_state, version);
  append_int(out, rows.count);
  out.append(rows.data);
}

void append_prepared(Bytes& out, const Prepared& prepared, int version) {
  append_string(out, prepared.id);
  if (version >= 5) append_string(out, prepared.columns->id);
  const bool one_table = of_one_table(prepared.markers);
  append_int(out, one_table ? rows_flag::kOneTable : 0);
  append_int(out, static_cast<std::int32_t>(prepared.markers.size()));
  if (version >= 4) {
    append_int(out, static_cast<std::int32_t>(prepared.partition_key_markers.size()));
    for (const std::uint16_t marker : prepared.partition_key_markers) append_short(out, marker);
  }
  append_specs(out, prepared.markers, one_table, version);
  append_metadata(out, *prepared.columns, prepared.columns->specs.empty() ? rows_flag::kNoMetadata : 0, {},
                  version);
}

void append_change(Bytes& out, const SchemaChange& change) {
  append_string(out, kChangeKinds[static_cast<std::size_t>(change.kind)]);
  append_string(out, kChangeTargets[static_cast<std::size_t>(change.target)]);
  append_string(out, change.keyspace);
  if (change.target != SchemaChange::Target::kKeyspace) append_string(out, change.name);
  if (change.target >= SchemaChange::Target::kFunction) append_strings(out, change.argument_types);
}

void append_details(Bytes& out, ErrorCode code, const ErrorDetails& details, int version) {
  const auto append_counts = [&](int first, int second) {
    append_short(out, static_cast<std::size_t>(details.consistency));
    append_int(out, first);
    append_int(out, second);
  };
  switch (code) {
    case ErrorCode::kUnavailable: return append_counts(details.required, details.received);
    case ErrorCode::kWriteTimeout:
      append_counts(details.received, details.required);
      append_string(out, details.write_type);
      if (version >= 5 && details.write_type == "CAS")
        append_short(out, static_cast<std::size_t>(std::min(details.contentions, INT16_MAX)));
      return;
    case ErrorCode::kReadTimeout:
      append_counts(details.received, details.required);
      return out.push_back(static_cast<char>(details.data_present));
    case ErrorCode::kAlreadyExists:
    case ErrorCode::kFunctionFailure:
      append_string(out, details.keyspace);
      append_string(out, details.name);
      if (code == ErrorCode::kFunctionFailure) append_strings(out, details.argument_types);
      return;
    case ErrorCode::kUnprepared: return append_string(out, details.statement_id);
    default: return;
  }
}

ErrorCode code_on_the_wire(ErrorCode code, int version) {
  if (code == ErrorCode::kFunctionFailure && version < 4) return ErrorCode::kInvalid;
  return code >= ErrorCode::kConnection ? ErrorCode::kServer : code;
}

}  // namespace

void encode_ready(FrameWriter& writer, Addressee to) {
  begin_response(writer, to, Opcode::kReady);
  writer.end();
}

void encode_authenticate(FrameWriter& writer, Addressee to, std::string_view authenticator) {
  append_string(begin_response(writer, to, Opcode::kAuthenticate), authenticator);
  writer.end();
}

void encode_auth_success(FrameWriter& writer, Addressee to) {
  append_value(begin_response(writer, to, Opcode::kAuthSuccess), std::nullopt);
  writer.end();
}

void encode_supported(FrameWriter& writer, Addressee to) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> options{
      {"CQL_VERSION", {std::string(kCqlVersion)}},
      {"COMPRESSION", {"snappy", "lz4"}},
      {"PROTOCOL_VERSIONS", {"3/v3", "4/v4", "5/v5"}}};
  Bytes& out = begin_response(writer, to, Opcode::kSupported);
  append_short(out, options.size());
  for (const auto& [key, values] : options) {
    append_string(out, key);
    append_strings(out, values);
  }
  writer.end();
}

void encode_error(FrameWriter& writer, Addressee to, const Error& error) {
  const ErrorCode code = code_on_the_wire(error.code, to.version);
  Bytes& out = begin_response(writer, to, Opcode::kError);
  append_int(out, static_cast<std::int32_t>(code));
  append_string(out, error.message);
  append_details(out, code, error.details ? *error.details : ErrorDetails{}, to.version);
  writer.end();
}

void encode_reply(FrameWriter& writer, Addressee to, const Reply& reply, const KnownColumns& known) {
  const bool warns = !reply.warnings.empty() && to.version >= 4;
  Bytes& out =
      begin_response(writer, to, Opcode::kResult,
                     (reply.trace_id ? frame_flag::kTracing : 0) | (warns ? frame_flag::kWarnings : 0));
  if (reply.trace_id) out.append(*reply.trace_id);
  if (warns) append_strings(out, reply.warnings);
  append_int(out,
             static_cast<std::int32_t>(ResultKind::kVoid) + static_cast<std::int32_t>(reply.result.index()));
  std::visit(Overloaded{
                 [](const Done&) {},
                 [&](const Rows& rows) { append_rows(out, rows, known, to.version); },
                 [&](const KeyspaceSet& set) { append_string(out, set.keyspace); },
                 [&](const Prepared& prepared) { append_prepared(out, prepared, to.version); },
                 [&](const SchemaChange& change) { append_change(out, change); },
             },
             reply.result);
  writer.end();
}

std::string_view name_of(const Notice& event) {
  const auto* change = std::get_if<NodeChange>(&event);
  return change == nullptr ? kSchemaEvent : change->is_of_topology() ? kTopologyEvent : kStatusEvent;
}

void encode_event(FrameWriter& writer, int version, const Notice& event) {
  constexpr std::array kChanges{"NEW_NODE", "REMOVED_NODE", "UP", "DOWN"};
  Bytes& out = begin_response(writer, {version, kEventStream}, Opcode::kEvent);
  append_string(out, name_of(event));
  if (const auto* change = std::get_if<NodeChange>(&event)) {
    append_string(out, kChanges.at(static_cast<std::size_t>(change->kind)));
    out.append(1, static_cast<char>(change->address.size())).append(change->address);
    append_int(out, change->port);
  } else {
    append_change(out, std::get<SchemaChange>(event));
  }
  writer.end();
}

ColumnsPtr make_columns(std::vector<ColumnSpec> specs) {
  Bytes description;
  append_specs(description, specs, false, kMaxVersion);
  return std::make_shared<const Columns>(std::move(specs), md5(description));
}

}  // namespace sibila::protocol
