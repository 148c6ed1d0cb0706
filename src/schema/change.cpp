#include "schema/change.h"

#include <google/protobuf/io/coded_stream.h>

#include "schema/role.h"
#include "schema/soundness.h"
#include "stored.pb.h"

namespace sibila::schema {
namespace {

/// Above the depth of any type that a statement may define.
constexpr int kMaxStoredDepth = 1000;

void store(const types::Type& type, stored::Type& out) {
  out.set_kind(static_cast<std::uint32_t>(type.kind));
  out.set_frozen(type.frozen);
  for (const types::TypePtr& part : type.parts) store(*part, *out.add_parts());
  out.set_dimension(type.dimension);
  out.set_has_bare_element(type.has_bare_element);
  out.set_keyspace(type.keyspace);
  out.set_name(type.name);
  out.mutable_field_names()->Assign(type.field_names.begin(), type.field_names.end());
}

types::TypePtr load(const stored::Type& in) {
  types::Type type{.kind = static_cast<types::TypeKind>(in.kind()),
                   .frozen = in.frozen(),
                   .dimension = in.dimension(),
                   .keyspace = in.keyspace(),
                   .name = in.name(),
                   .field_names = {in.field_names().begin(), in.field_names().end()},
                   .has_bare_element = in.has_bare_element()};
  if (type.is_native()) return types::native(type.kind);
  for (const stored::Type& part : in.parts()) type.parts.push_back(load(part));
  return std::make_shared<const types::Type>(std::move(type));
}

void store(const OptionMap& options, stored::Options& out) {
  out.mutable_entries()->insert(options.begin(), options.end());
}

OptionMap load(const stored::Options& in) {
  return {in.entries().begin(), in.entries().end()};
}

template <typename AnyColumn>
stored::Column& store_column(const AnyColumn& column, stored::Column& out) {
  out.set_name(column.name);
  store(*column.type, *out.mutable_type());
  out.set_kind(static_cast<std::uint32_t>(column.kind));
  return out;
}

void store(const Index& index, stored::Index& out) {
  out.set_name(index.name);
  out.set_column(index.column);
  out.set_target(static_cast<std::uint32_t>(index.target));
  out.set_storage_attached(index.storage_attached);
  out.set_generation(index.generation);
  store(index.options, *out.mutable_options());
}

void store(const ViewDefinition& view, stored::View& out) {
  out.set_query(view.query);
  out.mutable_sources()->Assign(view.sources.begin(), view.sources.end());
  out.set_is_portable(view.is_portable);
  out.set_outlives_rows(view.outlives_rows);
  out.set_is_built(view.is_built);
  out.set_source_times(view.source_times);
}

ViewDefinition load(const stored::View& in) {
  return {in.query(),       {in.sources().begin(), in.sources().end()},
          in.is_portable(), in.outlives_rows(),
          in.is_built(),    in.source_times()};
}

void store(const Table& table, stored::Table& out) {
  out.set_name(table.name);
  out.set_id(table.id);
  out.set_generation(table.generation);
  for (const Column& column : table.columns) {
    stored::Column& kept = store_column(column, *out.add_columns());
    kept.set_id(column.id);
    kept.set_descending(column.descending);
  }
  for (const DroppedColumn& column : table.dropped_columns) {
    stored::Column& kept = store_column(column, *out.add_dropped_columns());
    kept.set_dropped_at(column.dropped_at);
    kept.set_id(column.id.value_or(0));
  }
  out.set_next_column_id(table.next_column_id);
  for (const Index& index : table.indexes) store(index, *out.add_indexes());
  out.set_default_time_to_live(table.options.default_time_to_live);
  out.set_gc_grace_seconds(table.options.gc_grace_seconds);
  out.mutable_scalar_options()->insert(table.options.scalars.begin(), table.options.scalars.end());
  for (const auto& [name, map] : table.options.maps) store(map, (*out.mutable_map_options())[name]);
  if (table.view) store(*table.view, *out.mutable_view());
  out.set_ledger_of(table.ledger_of);
  out.mutable_dependent_views()->Assign(table.dependent_views.begin(), table.dependent_views.end());
}

TablePtr load(const stored::Table& in, const std::string& keyspace) {
  Table table{.keyspace = keyspace,
              .name = in.name(),
              .id = in.id(),
              .generation = in.generation(),
              .next_column_id = in.next_column_id(),
              .options = {.default_time_to_live = in.default_time_to_live(),
                          .gc_grace_seconds = in.gc_grace_seconds(),
                          .scalars = {in.scalar_options().begin(), in.scalar_options().end()}}};
  for (const stored::Column& column : in.columns()) {
    table.columns.push_back({.name = column.name(),
                             .type = load(column.type()),
                             .kind = static_cast<ColumnKind>(column.kind()),
                             .id = column.id(),
                             .descending = column.descending()});
  }
  table.arrange_columns();
  for (const stored::Column& column : in.dropped_columns()) {
    table.dropped_columns.push_back({column.name(), load(column.type()),
                                     static_cast<ColumnKind>(column.kind()), column.dropped_at(),
                                     column.id() != 0 ? std::optional(column.id()) : std::nullopt});
  }
  for (const stored::Index& index : in.indexes()) {
    table.indexes.push_back({index.name(), index.column(), static_cast<IndexTarget>(index.target()),
                             index.storage_attached(), index.generation(), load(index.options())});
    table.indexes.back().read_options(*table.find_column(index.column()));
  }
  for (const auto& [name, map] : in.map_options()) table.options.maps[name] = load(map);
  if (in.has_view()) table.view = load(in.view());
  table.ledger_of = in.ledger_of();
  table.dependent_views.assign(in.dependent_views().begin(), in.dependent_views().end());
  return std::make_shared<const Table>(std::move(table));
}

void store(const Role& role, stored::Role& out) {
  out.set_name(role.name);
  out.set_generation(role.generation);
  out.set_is_superuser(role.is_superuser);
  out.set_can_login(role.can_login);
  out.set_password_hash(role.password_hash);
  out.mutable_member_of()->Assign(role.member_of.begin(), role.member_of.end());
  for (const auto& [resource, permissions] : role.grants) {
    stored::Grant& grant = *out.add_grants();
    grant.set_resource_kind(static_cast<std::uint32_t>(resource.kind));
    grant.set_keyspace(resource.keyspace);
    grant.set_name(resource.name);
    for (const cql::Permission one : permissions) grant.add_permissions(static_cast<std::uint32_t>(one));
  }
}

RolePtr load(const stored::Role& in) {
  Role role{.name = in.name(),
            .generation = in.generation(),
            .is_superuser = in.is_superuser(),
            .can_login = in.can_login(),
            .password_hash = in.password_hash(),
            .member_of = {in.member_of().begin(), in.member_of().end()}};
  for (const stored::Grant& grant : in.grants()) {
    cql::Permissions& held = role.grants[{static_cast<cql::Resource::Kind>(grant.resource_kind()),
                                          grant.keyspace(), grant.name()}];
    for (const std::uint32_t one : grant.permissions()) held.insert(static_cast<cql::Permission>(one));
  }
  return std::make_shared<const Role>(std::move(role));
}

template <typename Map, typename OnChanged, typename OnDropped>
void compare_by_pointer(const Map& before, const Map& after, OnChanged changed, OnDropped dropped) {
  // Both are in the order of their names, and nearly all their pointers are the same.
  auto old = before.begin();
  for (const auto& [name, pointer] : after) {
    for (; old != before.end() && old->second != pointer && old->first < name; ++old) dropped(old->first);
    if (old == before.end() || old->second != pointer) changed(*pointer);
    if (old != before.end() && (old->second == pointer || old->first == name)) ++old;
  }
  for (; old != before.end(); ++old) dropped(old->first);
}

void store_change(const Keyspace& before, const Keyspace& after, stored::KeyspaceChange& out) {
  out.set_name(after.name);
  out.set_is_system(after.kind != Keyspace::Kind::kUser);
  out.set_strategy(static_cast<std::uint32_t>(after.replication.strategy));
  out.mutable_factors()->insert(after.replication.factors.begin(), after.replication.factors.end());
  out.set_durable_writes(after.durable_writes);
  compare_by_pointer(
      before.tables, after.tables, [&](const Table& table) { store(table, *out.add_tables()); },
      [&](const std::string& name) { out.add_dropped_tables(name); });
  compare_by_pointer(
      before.types, after.types, [&](const types::Type& type) { store(type, *out.add_types()); },
      [&](const std::string& name) { out.add_dropped_types(name); });
}

KeyspacePtr load_change(Keyspace keyspace, const stored::KeyspaceChange& in) {
  keyspace.name = in.name();
  keyspace.replication = {static_cast<Replication::Strategy>(in.strategy()),
                          {in.factors().begin(), in.factors().end()}};
  keyspace.durable_writes = in.durable_writes();
  for (const stored::Table& table : in.tables()) keyspace.tables[table.name()] = load(table, in.name());
  for (const std::string& name : in.dropped_tables()) keyspace.tables.erase(name);
  for (const stored::Type& type : in.types()) keyspace.types[type.name()] = load(type);
  for (const std::string& name : in.dropped_types()) keyspace.types.erase(name);
  return std::make_shared<const Keyspace>(std::move(keyspace));
}

const Keyspace& keyspace_or_empty(const Schema& schema, const std::string& name) {
  static const Keyspace empty;
  const auto found = schema.keyspaces.find(name);
  return found == schema.keyspaces.end() ? empty : *found->second;
}

}  // namespace

Bytes encode_change(const Schema& before, const Schema& after) {
  stored::Change change;
  change.set_version(after.version);
  change.set_next_generation(after.next_generation);
  compare_by_pointer(
      before.keyspaces, after.keyspaces,
      [&](const Keyspace& keyspace) {
        store_change(keyspace_or_empty(before, keyspace.name), keyspace, *change.add_keyspaces());
      },
      [&](const std::string& name) { change.add_dropped_keyspaces(name); });
  compare_by_pointer(
      before.roles, after.roles, [&](const Role& role) { store(role, *change.add_roles()); },
      [&](const std::string& name) { change.add_dropped_roles(name); });
  return change.SerializeAsString();
}

Result<> apply_change(Schema& schema, BytesView change) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(change.data()),
                                               static_cast<int>(change.size()));
  input.SetRecursionLimit(kMaxStoredDepth);
  stored::Change parsed;
  if (!parsed.ParseFromCodedStream(&input) || !is_sound(parsed))
    return fail(ErrorCode::kIo, "The stored schema is damaged");
  schema.version = parsed.version();
  schema.next_generation = parsed.next_generation();
  for (const stored::KeyspaceChange& keyspace : parsed.keyspaces()) {
    const Keyspace& before = keyspace_or_empty(schema, keyspace.name());
    const bool is_same_kind = (before.kind != Keyspace::Kind::kUser) == keyspace.is_system();
    // A backup is read without the system's keyspaces, and so without the changes to them.
    if (keyspace.is_system() && !is_same_kind) continue;
    // A user's keyspace stays the user's, though a later version has a system keyspace of its name.
    KeyspacePtr changed = load_change(is_same_kind ? before : Keyspace(), keyspace);
    if (!has_sound_views(*changed)) return fail(ErrorCode::kIo, "The stored schema is damaged");
    schema.keyspaces[keyspace.name()] = std::move(changed);
  }
  for (const std::string& name : parsed.dropped_keyspaces()) schema.keyspaces.erase(name);
  for (const stored::Role& role : parsed.roles()) schema.roles[role.name()] = load(role);
  for (const std::string& name : parsed.dropped_roles()) schema.roles.erase(name);
  return {};
}

}  // namespace sibila::schema
