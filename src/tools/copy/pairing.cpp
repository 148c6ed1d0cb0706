#include "tools/copy/pairing.h"

#include <algorithm>

#include "base/text.h"
#include "cql/parser.h"

namespace sibila::tools::copy {
namespace {

Result<> check_source(const Side& from, const Catalog& source, const Settings& settings) {
  if (!source.has_keyspace) return invalid("The source has no keyspace {}", from.keyspace);
  for (const std::string& name : settings.tables) {
    if (!source.tables.contains(name)) return invalid("The source has no table {}", qualified(from, name));
  }
  for (const auto& [name, table] : source.tables) {
    if (!table.is_compact) continue;
    return invalid(
        "{0} has COMPACT STORAGE: run ALTER TABLE {0} DROP COMPACT STORAGE, or choose others with "
        "--table",
        qualified(from, name));
  }
  return {};
}

/// Neither test would do alone: a restored backup has the same table ids, and a service may make up host ids.
bool is_one_keyspace(const Catalog& source, const Catalog& destination) {
  const auto is_shared_node = [&](const Uuid& id) { return destination.host_ids.contains(id); };
  const auto is_shared_table = [&](const auto& entry) {
    const auto twin = destination.tables.find(entry.first);
    return twin != destination.tables.end() && twin->second.id == entry.second.id;
  };
  return std::ranges::any_of(source.host_ids, is_shared_node) &&
         std::ranges::all_of(source.tables, is_shared_table);
}

bool is_same_structure(const cql::TypeName& a, const cql::TypeName& b) {
  return a.kind == b.kind && a.name.name == b.name.name && a.dimension == b.dimension &&
         std::ranges::equal(a.parts, b.parts, is_same_structure);
}

/// Leaves `frozen` aside. All that is inside another type is frozen, and servers differ in where they say so.
bool is_same_type(const std::string& a, const std::string& b) {
  const Result<cql::TypeName> first = cql::parse_type(a);
  const Result<cql::TypeName> second = cql::parse_type(b);
  return first && second ? is_same_structure(*first, *second) : a == b;
}

bool is_same_user_type(const UserType& a, const UserType& b) {
  return a.field_names == b.field_names && std::ranges::equal(a.field_types, b.field_types, is_same_type);
}

/// The form tells whether the column itself is frozen.
bool is_same_column(const Column& a, const Column& b) {
  return a.name == b.name && a.kind == b.kind && a.is_descending == b.is_descending && a.form == b.form &&
         is_same_type(a.type, b.type);
}

/// Empty if they have one shape.
std::string shape_difference(const Table& source, const Table& destination) {
  for (const Column& column : source.columns) {
    const auto twin = std::ranges::find(destination.columns, column.name, &Column::name);
    if (twin == destination.columns.end()) return "it lacks " + column.describe();
    if (!is_same_column(*twin, column))
      return fmt::format("it has {}, where the source has {}", twin->describe(), column.describe());
  }
  for (const Column& column : destination.columns) {
    if (std::ranges::count(source.columns, column.name, &Column::name) == 0)
      return "the source lacks " + column.describe();
  }
  if (std::ranges::equal(source.columns, destination.columns, is_same_column)) return "";
  return fmt::format("its key is ({}), where the source's is ({})",
                     destination.names(0, destination.key_size), source.names(0, source.key_size));
}

}  // namespace

Result<Pairing> Pairing::read(const Side& from, const Side& to, const Settings& settings) {
  Catalog source = TRY(Catalog::read(from, settings.tables));
  TRY(check_source(from, source, settings));
  if (!keeps_own_views(to)) TRY(source.turn_own_views_into_tables(from));
  Catalog destination = TRY(Catalog::read(to, source.table_names(settings.tables)));
  if (from.keyspace == to.keyspace && is_one_keyspace(source, destination)) {
    return invalid(
        "FROM and TO are the same keyspace of the same database: give another TO, or --to-keyspace");
  }
  for (const std::string& name : source.ordered_types(settings.tables.empty())) {
    if (destination.types.contains(name) &&
        !is_same_user_type(destination.types.at(name), source.types.at(name)))
      return invalid("The destination's type {} has other fields than the source's", qualified(to, name));
  }
  for (const auto& [name, table] : source.tables) {
    if (!destination.tables.contains(name)) continue;
    if (const std::string difference = shape_difference(table, destination.tables.at(name));
        !difference.empty())
      return invalid("The destination's table {} has another shape: {}", qualified(to, name), difference);
  }
  return Pairing{std::move(source), std::move(destination)};
}

}  // namespace sibila::tools::copy
