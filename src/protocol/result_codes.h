#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// The numbers and words inside responses, for their encoder and their decoder.
namespace sibila::protocol {

enum class ResultKind : std::int32_t { kVoid = 1, kRows, kSetKeyspace, kPrepared, kSchemaChange };

namespace rows_flag {
inline constexpr std::int32_t kOneTable = 0x01;
inline constexpr std::int32_t kMorePages = 0x02;
inline constexpr std::int32_t kNoMetadata = 0x04;
inline constexpr std::int32_t kMetadataChanged = 0x08;
}  // namespace rows_flag

/// By SchemaChange::Kind and SchemaChange::Target.
inline constexpr std::array<std::string_view, 3> kChangeKinds{"CREATED", "UPDATED", "DROPPED"};
inline constexpr std::array<std::string_view, 5> kChangeTargets{"KEYSPACE", "TABLE", "TYPE", "FUNCTION",
                                                                "AGGREGATE"};

inline constexpr std::string_view kSchemaEvent = "SCHEMA_CHANGE";
inline constexpr std::string_view kStatusEvent = "STATUS_CHANGE";
inline constexpr std::string_view kTopologyEvent = "TOPOLOGY_CHANGE";

}  // namespace sibila::protocol
