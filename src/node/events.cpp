#include "node/events.h"

#include "net/endpoint.h"

namespace sibila::node {
namespace {

using protocol::NodeChange;
using protocol::SchemaChange;

/// Calls `note(kind, name)` for each entry that is new, gone, or has another pointer.
template <typename Map, typename Note>
void compare_entries(const Map& before, const Map& after, Note note) {
  for (const auto& [name, value] : after) {
    const auto old = before.find(name);
    if (old == before.end() || old->second != value)
      note(old == before.end() ? SchemaChange::Kind::kCreated : SchemaChange::Kind::kUpdated, name);
  }
  for (const auto& [name, value] : before) {
    if (!after.contains(name)) note(SchemaChange::Kind::kDropped, name);
  }
}

void add_schema_events(std::vector<protocol::Notice>& events, const schema::Schema& before,
                       const schema::Schema& after) {
  using Target = SchemaChange::Target;
  compare_entries(
      before.keyspaces, after.keyspaces, [&](SchemaChange::Kind kind, const std::string& keyspace) {
        const schema::KeyspacePtr old = before.find_keyspace(keyspace);
        const schema::KeyspacePtr now = after.find_keyspace(keyspace);
        if (!old || !now || old->replication.to_options() != now->replication.to_options() ||
            old->durable_writes != now->durable_writes)
          events.emplace_back(SchemaChange{kind, Target::kKeyspace, keyspace});
        if (!old || !now) return;
        compare_entries(old->types, now->types, [&](SchemaChange::Kind how, const std::string& name) {
          events.emplace_back(SchemaChange{how, Target::kType, keyspace, name});
        });
        compare_entries(old->tables, now->tables, [&](SchemaChange::Kind how, const std::string& name) {
          const schema::Keyspace& holder = how == SchemaChange::Kind::kDropped ? *old : *now;
          if (!holder.tables.at(name)->is_ledger())
            events.emplace_back(SchemaChange{how, Target::kTable, keyspace, name});
        });
      });
}

}  // namespace

std::pair<Bytes, std::uint16_t> address_of(const std::string& endpoint) {
  const net::Endpoint parts = net::parse_endpoint(endpoint, 0).value_or(net::Endpoint());
  return {net::parse_address(parts.host).value_or(Bytes(4, '\0')), parts.port};
}

std::vector<protocol::Notice> events_between(const cluster::Status& before, const cluster::Status& after) {
  std::vector<protocol::Notice> events;
  if (before.view->schema != after.view->schema)
    add_schema_events(events, *before.view->schema, *after.view->schema);
  const auto add = [&](NodeChange::Kind kind, const cluster::Member& member) {
    const auto [address, port] =
        address_of((kind == NodeChange::Kind::kRemoved ? before : after).endpoint_of(member));
    events.emplace_back(NodeChange{kind, address, port});
  };
  const cluster::Members old = before.view->voters();
  const cluster::Members now = after.view->voters();
  for (const cluster::Member* member : old) {
    if (!cluster::includes(now, member->id())) add(NodeChange::Kind::kRemoved, *member);
  }
  for (const cluster::Member* member : now) {
    if (!cluster::includes(old, member->id()) ||
        before.endpoint_of(*before.view->find(member->id())) != after.endpoint_of(*member)) {
      add(NodeChange::Kind::kJoined, *member);
    } else if (before.is_up(*member) != after.is_up(*member)) {
      add(after.is_up(*member) ? NodeChange::Kind::kUp : NodeChange::Kind::kDown, *member);
    }
  }
  return events;
}

}  // namespace sibila::node
