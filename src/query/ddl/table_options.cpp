#include "query/ddl/table_options.h"

#include "base/text.h"
#include "query/ddl/properties.h"
#include "types/floating.h"

namespace sibila::query::ddl {
namespace {

constexpr std::int32_t kMaxDefaultTtl = 630'720'000;

/// "99p" or "10ms", from any of their spellings.
std::optional<std::string> retry_threshold(std::string_view text) {
  const std::size_t unit_at = std::min(text.find_first_of("pm"), text.size());
  const std::string_view unit = text.substr(unit_at);
  const std::optional<double> number = types::parse_double(trim(text.substr(0, unit_at)));
  if (!number || *number < 0 || *number > 1e9) return std::nullopt;
  if (unit == "ms") return fmt::format("{}ms", static_cast<int>(*number));
  if (unit == "p" || unit == "percentile") return fmt::format("{}p", *number);
  return std::nullopt;
}

bool is_percentile(std::string_view threshold) {
  return threshold.ends_with('p');
}

bool is_in_range(std::string_view threshold) {
  if (!is_percentile(threshold)) return true;
  const double percent = types::parse_double(threshold.substr(0, threshold.size() - 1)).value_or(0);
  return percent > 0 && percent < 100;
}

/// Cassandra's refusals name speculative_retry, whichever option has the policy.
Result<std::string> retry_policy(const std::string& given) {
  const std::string text = to_lower(given);
  if (text == "always") return "ALWAYS";
  if (text == "never" || text == "none") return "NEVER";
  const std::size_t comma = text.find(',');
  if ((text.starts_with("min(") || text.starts_with("max(")) && text.ends_with(')') &&
      comma != std::string::npos) {
    auto percentile = retry_threshold(trim(std::string_view(text).substr(4, comma - 4)));
    auto fixed = retry_threshold(trim(std::string_view(text).substr(comma + 1, text.size() - comma - 2)));
    if (percentile && fixed && is_in_range(*percentile) && is_in_range(*fixed)) {
      if (is_percentile(*percentile) == is_percentile(*fixed)) {
        return misconfigured(
            "Invalid value {} for option 'speculative_retry': MIN()/MAX() arguments should be of different "
            "types, but both are of type {}",
            given, is_percentile(*fixed) ? "PERCENTILE" : "FIXED");
      }
      if (is_percentile(*fixed)) std::swap(percentile, fixed);
      return fmt::format("{}({},{})", to_upper(text.substr(0, 3)), *percentile, *fixed);
    }
  } else if (const auto threshold = retry_threshold(text)) {
    if (is_in_range(*threshold)) return *threshold;
    return misconfigured(
        "Invalid value {} for PERCENTILE option 'speculative_retry': must be between (0.0 and 100.0)", given);
  }
  return misconfigured("Invalid value {} for option 'speculative_retry'", given);
}

Result<std::string> text_option(std::string_view name, const std::string& text) {
  if (name == "speculative_retry" || name == "additional_write_policy") return retry_policy(text);
  if (name == "memtable" && !is_stock_memtable(text))
    return misconfigured("Memtable configuration \"{}\" not found.", text);
  if (name != "read_repair") return text;
  if (const std::string mode = to_upper(text); mode == "NONE" || mode == "BLOCKING") return mode;
  return misconfigured("Invalid value {} for option 'read_repair': only 'BLOCKING' and 'NONE' are allowed",
                       text);
}

Result<std::string> double_option(std::string_view name, const std::string& text) {
  const std::optional<double> number = types::parse_double(text);
  if (!number) return fail(ErrorCode::kSyntax, "Invalid double value {} for '{}'", text, name);
  const std::string shown = types::format_floating(*number);
  if (name == "crc_check_chance") {
    if (*number >= 0 && *number <= 1) return shown;
    return misconfigured("{} must be larger than or equal to 0 and smaller than or equal to 1.0 (got {})",
                         name, shown);
  }
  if (*number > 6.71e-5 && *number <= 1) return shown;
  return misconfigured("{} must be larger than 6.71E-5 and less than or equal to 1.0 (got {})", name, shown);
}

Result<> set_integer_option(schema::TableOptions& options, std::string_view name, const std::string& text) {
  const std::optional<std::int32_t> number = parse_integer<std::int32_t>(text);
  if (!number) return fail(ErrorCode::kSyntax, "Invalid integer value {} for '{}'", text, name);
  const int least = name == "min_index_interval" ? 1 : 0;
  if (*number < least && name != "max_index_interval") {
    return misconfigured("{} must be greater than or equal to {} (got {})", name, least, *number);
  }
  if (name == "default_time_to_live") {
    if (*number > kMaxDefaultTtl) {
      return misconfigured("{} must be less than or equal to {} (got {})", name, kMaxDefaultTtl, *number);
    }
    options.default_time_to_live = *number;
  } else if (name == "gc_grace_seconds") {
    options.gc_grace_seconds = *number;
  } else {
    options.scalars[std::string(name)] = std::to_string(*number);
  }
  return {};
}

Result<> set_option(schema::TableOptions& options, const schema::OptionSpec& spec,
                    const cql::Properties& properties) {
  const std::string name(spec.name);
  if (spec.kind == types::TypeKind::kMap) {
    const cql::PropertyMap& given = *TRY(map_property(properties, name));
    if (name == "caching") options.maps[name] = TRY(read_caching(given));
    if (name == "compaction") options.maps[name] = TRY(read_compaction(given));
    if (name == "compression") options.maps[name] = TRY(read_compression(given));
    return {};
  }
  const std::string& text = *TRY(text_property(properties, name));
  switch (spec.kind) {
    case types::TypeKind::kInt: return set_integer_option(options, name, text);
    case types::TypeKind::kDouble: options.scalars[name] = TRY(double_option(name, text)); break;
    case types::TypeKind::kBoolean:
      options.scalars[name] = *TRY(boolean_property(properties, name)) ? "true" : "false";
      break;
    default: options.scalars[name] = TRY(text_option(name, text));
  }
  return {};
}

Result<> set_options(schema::TableOptions& options, const cql::Properties& properties) {
  for (const schema::OptionSpec& spec : schema::option_specs()) {
    if (properties.contains(spec.name)) TRY(set_option(options, spec, properties));
  }
  const std::string least = options.scalar("min_index_interval");
  const std::string most = options.scalar("max_index_interval");
  if (parse_integer<int>(most) < parse_integer<int>(least)) {
    return misconfigured(
        "max_index_interval must be greater than or equal to min_index_interval ({}) (got {})", least, most);
  }
  return {};
}

}  // namespace

bool is_stock_memtable(std::string_view name) {
  return name == "default" || name == "skiplist" || name == "trie";
}

Result<> set_table_options(schema::TableOptions& options, const cql::Properties& properties) {
  std::vector<std::string_view> known{"id"};
  for (const schema::OptionSpec& spec : schema::option_specs()) known.push_back(spec.name);
  TRY(check_property_names(properties, known));
  // As in Cassandra, what is given must agree with the defaults, as well as with what the table has.
  schema::TableOptions defaults;
  TRY(set_options(defaults, properties));
  return set_options(options, properties);
}

}  // namespace sibila::query::ddl
