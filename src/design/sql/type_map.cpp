#include "design/sql/type_map.h"

#include <array>

#include "base/text.h"
#include "design/model/lists.h"

namespace sibila::design {
namespace {

/// What text of no stated length is taken to hold.
constexpr double kUsualText = 50;

struct Mapping {
  std::string_view spellings;  ///< Between spaces.
  std::string_view cql;
  double bytes;
};

constexpr auto kMappings = std::to_array<Mapping>({
    {" int2 smallserial serial2 ", "smallint", 2},
    {" int4 serial serial4 ", "int", 4},
    {" int8 bigserial serial8 oid ", "bigint", 8},
    {" float4 ", "float", 4},
    {" float8 double ", "double", 8},
    {" numeric money ", "decimal", 12},
    {" bool ", "boolean", 1},
    {" text varchar bpchar char name citext ", "text", kUsualText},
    {" json jsonb xml ", "text", 500},
    {" bytea blob ", "blob", 1000},
    {" uuid ", "uuid", 16},
    {" timestamp timestamptz ", "timestamp", 8},
    {" date ", "date", 4},
    {" time ", "time", 8},
    {" interval ", "duration", 12},
    {" inet ", "inet", 16},
});

}  // namespace

bool may_equate_unlike_texts(const std::string& collation) {
  static const Names built_in{"",          "default", "C",         "POSIX",
                              "ucs_basic", "unicode", "pg_c_utf8", "pg_unicode_fast"};
  // Such as es_PE and es_PE.utf8.
  const std::string locale = collation.substr(0, collation.find('.'));
  const bool is_locale =
      locale == "C" || (locale.size() == 5 && locale[2] == '_' && locale != to_lower(locale));
  return !has(built_in, collation) && !is_locale && !collation.ends_with("-x-icu");
}

SourceType TypeMap::named(const std::string& name) const {
  if (const auto found = declared_.find(name); found != declared_.end()) return found->second;
  const auto mapping = std::ranges::find_if(
      kMappings, [&](const Mapping& one) { return one.spellings.contains(" " + name + " "); });
  if (mapping == kMappings.end()) {
    return {.sql = name,
            .cql = "text",
            .bytes = kUsualText,
            .keeps_order = false,
            .caveat = fmt::format("CQL has no {}, so it is kept as text", name),
            .keeps_equality = false};
  }
  SourceType type{.sql = name, .cql = std::string(mapping->cql), .bytes = mapping->bytes};
  type.can_be_key = !has(Names{"interval", "json", "jsonb", "xml"}, name);
  type.keeps_order = type.can_be_key && name != "citext" && name != "inet";
  if (type.cql.ends_with("int")) type.scale = 0;
  if (name == "money") type.scale = 2;
  if (name == "bool") type.distinct = 2;
  type.keeps_equality = name != "citext";
  type.has_one_form = name != "numeric";
  if (name == "citext") type.caveat = "CQL's text minds letter case, so write and ask for it in lower case";
  return type;
}

SourceType TypeMap::resolve(Node type_name, const SqlStatement& statement) const {
  SourceType type = named(type_name["names"].last_name());
  const std::vector<int> sizes = mapped(type_name["typmods"].items(), [&](Node size) {
    return parse_integer<int>(statement.literal(size["A_Const"]).value_or("")).value_or(0);
  });
  if (!sizes.empty() && type.sql == "varchar") type.bytes = (sizes[0] + 1) / 2.0;
  if (!sizes.empty() && type.sql == "bpchar") type.bytes = sizes[0];
  if (!sizes.empty() && type.sql == "numeric") type.scale = sizes.size() > 1 ? std::max(sizes[1], 0) : 0;
  if (!sizes.empty() && type.sql == "numeric") type.has_one_form = sizes.size() == 1 || sizes[1] >= 0;
  // SQL rounds to that many digits of a second, and CQL keeps three.
  if (!sizes.empty() && type.sql.starts_with("time")) type.has_one_form = sizes[0] >= 3;
  for (std::size_t depth = type_name["arrayBounds"].items().size(); depth > 0; --depth) {
    type = {.sql = type.sql + "[]",
            .cql = "frozen<list<" + type.cql + ">>",
            .bytes = 10 * type.bytes,
            .can_be_key = false,
            .keeps_order = false,
            .caveat = type.caveat,
            .has_constraints = type.has_constraints};
  }
  return type;
}

SourceType TypeMap::resolve_definition(Node definition, const SqlStatement& statement) const {
  SourceType type = resolve(definition["typeName"], statement);
  const std::string collation = definition["collClause"]["collname"].last_name();
  if (!may_equate_unlike_texts(collation)) return type;
  type.keeps_equality = type.keeps_order = false;
  type.caveat = fmt::format("CQL has no collation {}, and compares its text by bytes", collation);
  return type;
}

void TypeMap::add_domain(const std::string& name, SourceType base) {
  declared_[name] = std::move(base);
}

void TypeMap::add_enum(const std::string& name, std::size_t labels) {
  declared_[name] = {
      .sql = name, .cql = "text", .bytes = 10, .keeps_order = false, .distinct = static_cast<double>(labels)};
}

}  // namespace sibila::design
