#include "query/ddl/index_options.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/text.h"
#include "query/ddl/properties.h"

namespace sibila::query::ddl {
namespace {

constexpr std::array kAnalysisOptions{"ascii", "case_sensitive", "normalize"};
constexpr std::array kVectorOptions{"construction_beam_width", "maximum_node_connections", "optimize_for",
                                    "similarity_function"};

/// The type of what the index holds; for a map's entries, two.
std::vector<types::TypePtr> indexed_types(const schema::Column& column, schema::IndexTarget target) {
  switch (target) {
    case schema::IndexTarget::kKeys: return {column.type->parts.front()};
    case schema::IndexTarget::kValues: return {column.type->parts.back()};
    case schema::IndexTarget::kEntries: return column.type->parts;
    default: return {column.type};
  }
}

std::string name_of_indexed(std::span<const types::TypePtr> indexed) {
  return indexed.size() == 1 ? types::to_cql(*indexed[0])
                             : types::to_cql(*types::tuple_of({indexed[0], indexed[1]}));
}

Result<> check_analysis(const schema::Column& column, std::span<const types::TypePtr> indexed,
                        const cql::PropertyMap& analysis) {
  if (analysis.empty()) return {};
  if (column.is_key()) {
    std::vector<std::string> entries;
    for (const auto& [name, value] : analysis)
      entries.push_back(quote(name, '\'') + ": " + quote(value, '\''));
    return invalid("Analysis options are not supported on primary key columns, but found {{{}}}",
                   join(entries));
  }
  const types::TypeKind kind = indexed[0]->kind;
  if (indexed.size() > 1 || (kind != types::TypeKind::kText && kind != types::TypeKind::kAscii))
    return invalid("CQL type {} cannot be analyzed.", name_of_indexed(indexed));
  for (const auto& [name, value] : analysis) {
    if (value.empty()) return invalid("Empty value for boolean option '{}'", name);
    if (!equals_ignoring_case(value, "true") && !equals_ignoring_case(value, "false"))
      return invalid("Illegal value for boolean option '{}': {}", name, value);
  }
  return {};
}

Result<> check_vector_options(const types::Type& type, const cql::PropertyMap& options) {
  for (const auto& [name, what] : {std::pair{"maximum_node_connections", "Maximum node connections"},
                                   {"construction_beam_width", "Construction beam width"}}) {
    if (options.contains(name))
      return invalid(
          "{} cannot be set without enabling SAI_VECTOR_ALLOW_CUSTOM_PARAMETERS. Sibila has no such setting",
          what);
  }
  const auto choice = [&](const char* name, const char* usual) {
    const auto given = options.find(name);
    return given != options.end() ? to_upper(given->second) : usual;
  };
  const std::string similarity = choice("similarity_function", "COSINE");
  if (std::ranges::count(ann::kSimilarityNames, similarity) == 0) {
    return invalid("Similarity function {} was not recognized for index null. Valid values are: {}",
                   similarity, fmt::join(ann::kSimilarityNames, ", "));
  }
  if (const std::string goal = choice("optimize_for", "LATENCY"); goal != "LATENCY" && goal != "RECALL")
    return invalid("optimize_for '{}' was not recognized for index null. Valid values are: LATENCY, RECALL",
                   goal);
  if (!type.is_vector_of_floats())
    return invalid("SAI ANN indexes are only allowed on vector columns with float elements");
  if (type.dimension == 1 && similarity == "COSINE")
    return invalid("Cosine similarity is not supported for single-dimension vectors");
  return {};
}

}  // namespace

Result<> check_attached_index(const schema::Column& column, schema::IndexTarget target,
                              const cql::PropertyMap& options) {
  cql::PropertyMap analysis;
  std::vector<std::string> unknown;
  for (const auto& [name, value] : options) {
    if (name == "class_name" || name == "target")
      return invalid("Cannot specify {} as a CUSTOM option", name);
    if (std::ranges::count(kAnalysisOptions, name) > 0) {
      analysis[name] = value;
    } else if (std::ranges::count(kVectorOptions, name) == 0) {
      unknown.push_back(name);
    }
  }
  if (!unknown.empty())
    return misconfigured("Properties specified [{}] are not understood by StorageAttachedIndex",
                         join(unknown));
  const std::vector<types::TypePtr> indexed = indexed_types(column, target);
  TRY(check_analysis(column, indexed, analysis));
  if (column.type->kind == types::TypeKind::kVector) return check_vector_options(*column.type, options);
  if (options.size() > analysis.size())
    return invalid("CQL type {} cannot have vector options", name_of_indexed(indexed));
  if (std::ranges::count(indexed, types::TypeKind::kBlob, &types::Type::kind) > 0)
    return invalid("Unsupported type: blob");
  return {};
}

}  // namespace sibila::query::ddl
