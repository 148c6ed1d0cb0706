#include <bit>
#include <set>

#include "base/text.h"
#include "query/ddl/properties.h"
#include "query/ddl/table_options.h"
#include "types/floating.h"

namespace sibila::query::ddl {
namespace {

using Names = std::set<std::string_view>;

std::string names_outside(const schema::OptionMap& given, const Names& known) {
  std::vector<std::string> names;
  for (const auto& [name, value] : given) {
    if (!known.contains(name)) names.push_back(name);
  }
  return join(names);
}

/// Spells out the package of `class_name`, and gives the name without it.
std::string_view complete_class(std::string& class_name, std::string_view package) {
  if (!class_name.contains('.')) class_name.insert(0, package);
  return std::string_view(class_name).substr(class_name.starts_with(package) ? package.size() : 0);
}

std::optional<Names> compaction_option_names(std::string_view strategy) {
  Names names{"class",
              "enabled",
              "log_all",
              "only_purge_repaired_tombstones",
              "provide_overlapping_tombstones",
              "tombstone_compaction_interval",
              "tombstone_threshold",
              "unchecked_tombstone_compaction"};
  if (strategy == "UnifiedCompactionStrategy") {
    names.insert({"scaling_parameters", "min_sstable_size", "flush_size_override", "base_shard_count",
                  "target_sstable_size", "sstable_growth", "expired_sstable_check_frequency_seconds",
                  "max_sstables_to_compact", "overlap_inclusion_method",
                  "unsafe_aggressive_sstable_expiration", "parallelize_output_shards"});
    return names;
  }
  names.insert({"min_threshold", "max_threshold", "min_sstable_size", "bucket_low", "bucket_high"});
  if (strategy == "LeveledCompactionStrategy") {
    names.insert({"sstable_size_in_mb", "fanout_size", "single_sstable_uplevel"});
  } else if (strategy == "TimeWindowCompactionStrategy") {
    names.insert({"compaction_window_unit", "compaction_window_size", "timestamp_resolution",
                  "expired_sstable_check_frequency_seconds", "unsafe_aggressive_sstable_expiration"});
  } else if (strategy != "SizeTieredCompactionStrategy") {
    return std::nullopt;
  }
  return names;
}

/// One for each level, with commas between.
bool is_scaling(std::string_view levels) {
  for (std::size_t start = 0; start <= levels.size();) {
    const std::size_t end = std::min(levels.find(',', start), levels.size());
    const std::string_view level = trim(levels.substr(start, end - start));
    if (level != "N" &&
        !parse_integer<int>(level.substr(level.starts_with('L') || level.starts_with('T') ? 1 : 0)))
      return false;
    start = end + 1;
  }
  return true;
}

Result<> check_compaction_value(const std::string& name, const std::string& value) {
  if (name == "min_threshold" || name == "max_threshold") {
    if (parse_integer<int>(value).value_or(0) > 0) return {};
    return misconfigured("Invalid value {} for '{}' compaction sub-option - must be a positive integer",
                         value, name);
  }
  const bool counts = Names{"compaction_window_size", "fanout_size", "sstable_size_in_mb"}.contains(name);
  const bool is_whole =
      counts || name == "tombstone_compaction_interval" || name == "expired_sstable_check_frequency_seconds";
  if ((is_whole && !parse_integer<std::int64_t>(value)) ||
      (name == "tombstone_threshold" && !types::parse_double(value)))
    return misconfigured("{} is not a parsable int (base10) for {}", value, name);
  if (counts && *parse_integer<std::int64_t>(value) < 1) {
    if (name == "compaction_window_size")
      return misconfigured("{} must be greater than 1 for {}", value, name);
    return misconfigured("{} must be larger than 0, but was {}", name, value);
  }
  if (name == "enabled" && !Names{"TRUE", "FALSE"}.contains(to_upper(value)))
    return misconfigured("{} should either be 'true' or 'false', not {}", name, value);
  if (name == "scaling_parameters" && !is_scaling(value))
    return misconfigured("Scaling parameter {} must match N|L[0-9]+|T[0-9]+|[+-]?[0-9]+", value);
  if (name == "compaction_window_unit" && !Names{"MINUTES", "HOURS", "DAYS"}.contains(value))
    return misconfigured("{} is not valid for {}", value, name);
  return {};
}

Result<> check_compaction_values(const schema::OptionMap& options) {
  for (const auto& [name, value] : options) TRY(check_compaction_value(name, value));
  if (!options.contains("min_threshold")) return {};
  const auto bucket = [&](const char* name, double usual) {
    return options.contains(name) ? types::parse_double(options.at(name)).value_or(usual) : usual;
  };
  if (const double high = bucket("bucket_high", 1.5), low = bucket("bucket_low", 0.5); high <= low)
    return misconfigured("bucket_high value ({:#}) is less than or equal to the bucket_low value ({:#})",
                         high, low);
  const int least = *parse_integer<int>(options.at("min_threshold"));
  const int most = *parse_integer<int>(options.at("max_threshold"));
  if (least < 2) return misconfigured("Min compaction threshold cannot be less than 2 (got {})", least);
  if (least > most) {
    return misconfigured(
        "Min compaction threshold (got {}) cannot be greater than max compaction threshold (got {})", least,
        most);
  }
  return {};
}

}  // namespace

Result<schema::OptionMap> read_caching(schema::OptionMap given) {
  if (const std::string unknown = names_outside(given, {"keys", "rows_per_partition"}); !unknown.empty()) {
    return misconfigured("Invalid caching sub-options [{}]: only 'keys' and 'rows_per_partition' are allowed",
                         unknown);
  }
  for (const std::string name : {"keys", "rows_per_partition"}) {
    std::string& value = given.try_emplace(name, "NONE").first->second;
    const std::string word = to_upper(value);
    const bool counts = name != "keys" && parse_integer<std::uint32_t>(value);
    if (word != "ALL" && word != "NONE" && !counts) {
      return misconfigured("Invalid value '{}' for caching sub-option '{}': only {} are allowed", value, name,
                           name == "keys" ? "'ALL' and 'NONE'" : "'ALL', 'NONE', and integer values");
    }
    value = word == "0" ? "NONE" : word;
  }
  return given;
}

Result<schema::OptionMap> read_compaction(schema::OptionMap given) {
  if (!given.contains("class"))
    return misconfigured("Missing sub-option 'class' for the 'compaction' option");
  const std::string_view strategy = complete_class(given["class"], "org.apache.cassandra.db.compaction.");
  const std::optional<Names> known = compaction_option_names(strategy);
  if (!known) return misconfigured("Unable to find compaction strategy class '{}'", given["class"]);
  if (const std::string unknown = names_outside(given, *known); !unknown.empty()) {
    return misconfigured("Properties specified [{}] are not understood by {}", unknown, strategy);
  }
  if (known->contains("min_threshold")) given.insert({{"min_threshold", "4"}, {"max_threshold", "32"}});
  TRY(check_compaction_values(given));
  return given;
}

Result<schema::OptionMap> read_compression(schema::OptionMap given) {
  const auto enabled = given.extract("enabled");
  const bool off = enabled.empty() ? given.empty() : !equals_ignoring_case(enabled.mapped(), "true");
  if (off && !given.empty())
    return misconfigured("If the 'enabled' option is set to false no other options must be specified");
  if (off) return schema::OptionMap{{"enabled", "false"}};
  if (!given.contains("class"))
    return misconfigured("Missing sub-option 'class' for the 'compression' option.");
  if (given["class"].empty())
    return misconfigured(
        "The 'class' option must not be empty. To disable compression use 'enabled' : false");
  const std::string_view compressor = complete_class(given["class"], "org.apache.cassandra.io.compress.");
  Names known{"class", "chunk_length_in_kb", "min_compress_ratio"};
  if (compressor == "LZ4Compressor") {
    known.insert({"lz4_compressor_type", "lz4_high_compressor_level"});
  } else if (compressor == "ZstdCompressor") {
    known.insert("compression_level");
    if (const auto level = given.find("compression_level");
        level != given.end() && parse_integer<int>(level->second).value_or(23) > 22)
      return misconfigured("ZstdCompressor.create() threw an error: compression_level={} is invalid",
                           level->second);
  } else if (!Names{"SnappyCompressor", "DeflateCompressor", "NoopCompressor"}.contains(compressor)) {
    return misconfigured("Could not create Compression for type {}", given["class"]);
  }
  if (const std::string unknown = names_outside(given, known); !unknown.empty()) {
    return misconfigured("Unknown compression options {}", unknown);
  }
  const std::string& chunk = given.try_emplace("chunk_length_in_kb", "16").first->second;
  if (!parse_integer<std::int32_t>(chunk)) return misconfigured("Invalid value for chunk_length_in_kb");
  if (!std::has_single_bit(parse_integer<std::uint32_t>(chunk).value_or(0))) {
    return misconfigured("chunk_length_in_kb must be a power of 2");
  }
  return given;
}

}  // namespace sibila::query::ddl
