#include <algorithm>
#include <array>

#include "base/text.h"
#include "query/ddl/draft.h"
#include "query/ddl/properties.h"

namespace sibila::query::ddl {
namespace {

using Strategy = schema::Replication::Strategy;

constexpr std::size_t kMaxKeyspaceName = 48;

/// It may be followed by how many of the copies are transient, if that is none: '3/0'.
Result<int> replication_factor(std::string_view text) {
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    const std::string_view transient = text.substr(slash + 1);
    if (transient.empty() || transient.contains('/'))
      return misconfigured("Replication factor format is <replicas> or <replicas>/<transient>");
    if (TRY(replication_factor(transient)) != 0)
      return misconfigured("Transient replication is not enabled on this node");
    text = text.substr(0, slash);
  }
  const std::optional<int> factor = parse_integer<int>(text);
  if (!factor) return misconfigured("For input string: \"{}\": a replication factor is a whole number", text);
  if (*factor < 0) return misconfigured("Replication factor must be non-negative, found {}", *factor);
  return *factor;
}

Result<Strategy> strategy_named(std::string_view name) {
  constexpr std::string_view kPackage = "org.apache.cassandra.locator.";
  if (name.starts_with(kPackage)) name.remove_prefix(kPackage.size());
  if (name == "SimpleStrategy") return Strategy::kSimple;
  if (name == "NetworkTopologyStrategy") return Strategy::kNetworkTopology;
  if (name == "LocalStrategy") {
    return invalid("Unable to use given strategy class: LocalStrategy is reserved for internal use.");
  }
  return misconfigured("Unable to find replication strategy class '{}{}'", name.contains('.') ? "" : kPackage,
                       name);
}

Result<schema::Replication> read_replication(cql::PropertyMap options, const schema::Keyspace& keyspace,
                                             const Environment& environment) {
  const Topology topology = environment.topology();
  const auto class_name = options.extract("class");
  if (class_name.empty()) return misconfigured("Missing replication strategy class");
  schema::Replication replication{.strategy = TRY(strategy_named(class_name.mapped()))};
  const bool simple = replication.strategy == Strategy::kSimple;
  const auto everywhere = options.extract("replication_factor");
  std::vector<std::string> centres;
  for (const auto& [centre, nodes] : topology.nodes_by_data_centre) centres.push_back(centre);
  for (const auto& [centre, factor] : options) {
    if (simple || !(environment.takes_any_replication || topology.nodes_by_data_centre.contains(centre))) {
      return misconfigured("Unrecognized strategy option {{{}}} passed to {} for keyspace {}{}", centre,
                           simple ? "SimpleStrategy" : "NetworkTopologyStrategy", keyspace.name,
                           simple ? "" : ". The data centres of this cluster are: " + join(centres));
    }
    replication.factors[centre] = TRY(replication_factor(factor));
  }
  if (keyspace.replication.strategy == replication.strategy && options.empty() &&
      (everywhere.empty() || !simple)) {
    replication.factors = keyspace.replication.factors;
  }
  if (!everywhere.empty() || options.empty()) {
    const int factor = everywhere.empty() ? 1 : TRY(replication_factor(everywhere.mapped()));
    for (const std::string& centre : simple ? std::vector<std::string>(1) : centres) {
      replication.factors.try_emplace(centre, factor);
    }
  }
  if (!simple) std::erase_if(replication.factors, [](const auto& entry) { return entry.second == 0; });
  if (replication.factors.empty())
    return misconfigured("Configuration for at least one datacenter must be present");
  return replication;
}

void warn_of_missing_nodes(const schema::Keyspace& keyspace, Draft& draft) {
  if (draft.environment().takes_any_replication) return;
  const Topology topology = draft.environment().topology();
  for (const auto& [centre, factor] : keyspace.replication.factors) {
    int nodes = 0;
    for (const auto& [name, count] : topology.nodes_by_data_centre) {
      if (centre.empty() || name == centre) nodes += count;
    }
    if (factor <= nodes) continue;
    draft.warn(
        fmt::format("Your replication factor {} for keyspace {} is higher than the number of nodes {}{}",
                    factor, keyspace.name, nodes, centre.empty() ? "" : " for datacenter " + centre));
  }
}

Result<> configure(schema::Keyspace& keyspace, const cql::Properties& properties, Draft& draft) {
  TRY(check_property_names(properties, std::array<std::string_view, 2>{"replication", "durable_writes"}));
  keyspace.durable_writes =
      TRY(boolean_property(properties, "durable_writes")).value_or(keyspace.durable_writes);
  const cql::PropertyMap* options = TRY(map_property(properties, "replication"));
  if (options != nullptr && !options->empty()) {
    keyspace.replication = TRY(read_replication(*options, keyspace, draft.environment()));
    warn_of_missing_nodes(keyspace, draft);
  }
  if (keyspace.replication.factors.empty()) return invalid("Missing mandatory option 'replication'");
  return {};
}

}  // namespace

Result<> check_keyspace_name(const std::string& name) {
  if (!is_plain_name(name)) {
    return invalid(
        "Keyspace name must not be empty and must contain alphanumeric or underscore characters only (got "
        "\"{}\")",
        name);
  }
  if (name.size() > kMaxKeyspaceName) {
    return invalid("Keyspace name must not be more than {} characters long (got {} characters for \"{}\")",
                   kMaxKeyspaceName, name.size(), name);
  }
  return {};
}

Result<Outcome> run(const cql::CreateKeyspace& statement, Draft& draft) {
  const std::string& name = statement.name;
  TRY(check_keyspace_name(name));
  const schema::KeyspacePtr existing = draft.schema().find_keyspace(name);
  if (existing && existing->kind != schema::Keyspace::Kind::kUser && !existing->is_replicated_system()) {
    return invalid("System keyspace '{}' is not user-modifiable", name);
  }
  if (existing && statement.if_not_exists) return Outcome();
  schema::Keyspace keyspace{.name = name};
  TRY(configure(keyspace, statement.properties, draft));
  if (existing) {
    return fail_with(ErrorCode::kAlreadyExists, fmt::format("Cannot add existing keyspace \"{}\"", name),
                     {.keyspace = name});
  }
  return draft.put(std::move(keyspace),
                   Draft::Change{Draft::Change::Kind::kCreated, Draft::Change::Target::kKeyspace, name});
}

Result<Outcome> run(const cql::AlterKeyspace& statement, Draft& draft) {
  const schema::KeyspacePtr existing = draft.schema().find_keyspace(statement.name);
  if (statement.if_exists && !existing) return Outcome();
  if (!existing || !existing->is_replicated_system()) TRY(draft.existing_keyspace({statement.name}));
  schema::Keyspace keyspace = *existing;
  TRY(configure(keyspace, statement.properties, draft));
  return draft.put(std::move(keyspace), Draft::Change{Draft::Change::Kind::kUpdated,
                                                      Draft::Change::Target::kKeyspace, statement.name});
}

Result<Outcome> run(const cql::DropKeyspace& statement, Draft& draft) {
  if (statement.if_exists && !draft.schema().find_keyspace(statement.name)) return Outcome();
  TRY(draft.existing_keyspace({statement.name}));
  return draft.drop_keyspace(statement.name);
}

}  // namespace sibila::query::ddl
