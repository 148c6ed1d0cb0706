#include "store/keyspace.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/text.h"

namespace pulso::store {
namespace {

/// The fewest with which a quorum outlives the loss of a node.
constexpr int kSafeCopies = 3;

/// By data centre.
using Copies = std::map<std::string, int>;

sibila::Result<Copies> advised_copies(sibila::Session& session) {
  Copies copies;
  for (const char* cql : {"SELECT data_center FROM system.local", "SELECT data_center FROM system.peers"}) {
    const sibila::Rows nodes = TRY(session.execute(cql));
    for (const sibila::Row node : nodes) {
      if (const auto centre = TRY(node.get<std::optional<std::string>>(0)))
        copies[*centre] = std::min(copies[*centre] + 1, kSafeCopies);
    }
  }
  return copies;
}

std::string replication_map(const Copies& copies) {
  std::string map = "{'class': 'NetworkTopologyStrategy'";
  for (const auto& [centre, count] : copies)
    map += fmt::format(", {}: {}", sibila::quote(centre, '\''), count);
  return map + '}';
}

int most_in_one_centre(const Copies& copies) {
  int most = 0;
  for (const auto& [centre, count] : copies) most = std::max(most, count);
  return most;
}

}  // namespace

sibila::Result<std::string> ensure_keyspace(sibila::Session& session, const std::string& keyspace,
                                            const std::string& replication) {
  // Asked first, since a hosted service refuses CREATE KEYSPACE even with IF NOT EXISTS.
  const sibila::Prepared find =
      TRY(session.prepare("SELECT replication FROM system_schema.keyspaces WHERE keyspace_name = ?"));
  const sibila::Rows found = TRY(session.execute(find.bind(keyspace)));
  const Copies advised = TRY(advised_copies(session));
  const std::string name = sibila::quote(keyspace, '"');

  if (found.empty()) {
    std::string map = replication.empty() ? replication_map(advised) : replication;
    if (const std::optional<int> count = sibila::parse_integer<int>(replication))
      map = replication_map({{"replication_factor", *count}});
    TRY(session.execute(fmt::format("CREATE KEYSPACE IF NOT EXISTS {} WITH replication = {}", name, map)));
    return most_in_one_centre(advised) > 1
               ? fmt::format("Made keyspace {} with replication {}", keyspace, map)
               : "";
  }

  Copies present;
  for (const auto& [option, value] : TRY(found[0].get<std::map<std::string, std::string>>(0))) {
    if (const std::optional<int> count = sibila::parse_integer<int>(value)) present[option] = *count;
  }
  if (present.empty() || most_in_one_centre(present) >= most_in_one_centre(advised)) return "";
  return fmt::format(
      "Keyspace {} has a replication factor of {}, so the loss of one node stops some stations. To mend "
      "that, "
      "run ALTER KEYSPACE {} WITH replication = {}, and then a repair",
      keyspace, most_in_one_centre(present), name, replication_map(advised));
}

}  // namespace pulso::store
