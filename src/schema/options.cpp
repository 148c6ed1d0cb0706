#include "schema/options.h"

#include <algorithm>
#include <array>

namespace sibila::schema {

std::span<const OptionSpec> option_specs() {
  using enum types::TypeKind;
  static constexpr auto kSpecs = std::to_array<OptionSpec>({
      {"additional_write_policy", kText, "99p"},
      {"allow_auto_snapshot", kBoolean, "true"},
      {"bloom_filter_fp_chance", kDouble, "0.01"},
      {"caching", kMap},
      {"cdc", kBoolean, "false"},
      {"comment", kText, ""},
      {"compaction", kMap},
      {"compression", kMap},
      {"memtable", kText, "default"},
      {"crc_check_chance", kDouble, "1.0"},
      {"default_time_to_live", kInt},
      {"extensions", kMap},
      {"gc_grace_seconds", kInt},
      {"incremental_backups", kBoolean, "true"},
      {"max_index_interval", kInt, "2048"},
      {"memtable_flush_period_in_ms", kInt, "0"},
      {"min_index_interval", kInt, "128"},
      {"read_repair", kText, "BLOCKING"},
      {"speculative_retry", kText, "99p"},
  });
  return kSpecs;
}

std::string TableOptions::scalar(std::string_view name) const {
  if (name == "default_time_to_live") return std::to_string(default_time_to_live);
  if (name == "gc_grace_seconds") return std::to_string(gc_grace_seconds);
  if (const auto found = scalars.find(name); found != scalars.end()) return found->second;
  return std::string(std::ranges::find(option_specs(), name, &OptionSpec::name)->default_text);
}

OptionMap TableOptions::map(std::string_view name) const {
  if (const auto found = maps.find(name); found != maps.end()) return found->second;
  if (name == "caching") return {{"keys", "ALL"}, {"rows_per_partition", "NONE"}};
  if (name == "compaction") {
    return {{"class", "org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy"},
            {"max_threshold", "32"},
            {"min_threshold", "4"}};
  }
  if (name == "compression") {
    return {{"chunk_length_in_kb", "16"}, {"class", "org.apache.cassandra.io.compress.LZ4Compressor"}};
  }
  return {};
}

}  // namespace sibila::schema
