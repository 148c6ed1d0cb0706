#include "tools/copy/pairing.h"

#include <algorithm>

#include "base/text.h"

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

/// Empty if they have one shape.
std::string shape_difference(const Table& source, const Table& destination) {
  for (const Column& column : source.columns) {
    const auto twin = std::ranges::find(destination.columns, column.name, &Column::name);
    if (twin == destination.columns.end()) return "it lacks " + column.describe();
    if (*twin != column)
      return fmt::format("it has {}, where the source has {}", twin->describe(), column.describe());
  }
  for (const Column& column : destination.columns) {
    if (std::ranges::count(source.columns, column.name, &Column::name) == 0)
      return "the source lacks " + column.describe();
  }
  if (std::ranges::equal(source.columns, destination.columns)) return "";
  return fmt::format("its key is ({}), where the source's is ({})",
                     destination.names(0, destination.key_size), source.names(0, source.key_size));
}

}  // namespace

Result<Pairing> Pairing::read(const Side& from, const Side& to, const Settings& settings) {
  Catalog source = TRY(Catalog::read(from, settings.tables));
  TRY(check_source(from, source, settings));
  Catalog destination = TRY(Catalog::read(to, settings.tables));
  if (from.keyspace == to.keyspace && is_one_keyspace(source, destination)) {
    return invalid(
        "FROM and TO are the same keyspace of the same database: give another TO, or --to-keyspace");
  }
  for (const std::string& name : source.ordered_types(settings.tables.empty())) {
    if (destination.types.contains(name) && destination.types.at(name) != source.types.at(name))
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
