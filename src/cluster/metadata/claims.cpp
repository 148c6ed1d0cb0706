#include "cluster/metadata/claims.h"

#include "base/log.h"
#include "base/text.h"
#include "types/uuid.h"

namespace sibila::cluster {
namespace {

/// Members ping twice a second and ask their seeds once, and a dial that began while the address was silent
/// takes up to a second and a half to be tried again.
constexpr Duration kOnlySeedListens = 2s;
/// Several seeds that are all empty are nearly always a new cluster, so they wait for one round of pings.
constexpr Duration kSeedsListen = 600ms;
constexpr Duration kClaimPoll = 20ms;

}  // namespace

bool has_data(const Context& context) {
  const schema::SchemaPtr current = context.replica.schema();
  return !current->roles.empty() || std::ranges::any_of(current->keyspaces, [](const auto& entry) {
    return entry.second->kind == schema::Keyspace::Kind::kUser;
  });
}

Claims::Claims(Context& context) : context_(context), started_at_(context.runtime.now()) {
  context.messenger.on_foreign_ping = [this](const wire::Envelope& ping) { note(ping); };
}

Async<> Claims::await_none() {
  const Settings& settings = context_.settings;
  const bool listens = !settings.is_new_cluster && !has_data(context_);
  const Duration deadline = started_at_ + (settings.seeds.size() > 1 ? kSeedsListen : kOnlySeedListens);
  while (listens && claimant_.empty() && context_.runtime.now() < deadline)
    co_await context_.runtime.sleep(kClaimPoll);
  if (!claimant_.empty()) co_return displace();
  co_return {};
}

void Claims::note(const wire::Envelope& ping) {
  const Settings& settings = context_.settings;
  const Result<wire::Probe> probe = parse<wire::Probe>(ping.body());
  if (!probe || (probe->has_cluster_name() && probe->cluster_name() != settings.cluster_name)) return;
  std::vector<Bytes> ids(probe->missing().begin(), probe->missing().end());
  if (!ping.to().empty()) ids = {ping.to()};
  std::erase_if(ids, [](const Bytes& id) { return id.size() != types::kUuidSize; });
  if (ids.empty()) return;

  // Addresses are used again, as in Kubernetes, and another cluster's claim must not stop a database that is
  // plainly no successor of the missing member: one with other members, or one that is older than the loss.
  const bool has_peers = context_.view && context_.view->active().size() > 1;
  const bool is_older = settings.folder_made_at && *settings.folder_made_at < probe->all_alive_at();
  if (has_data(context_) && (has_peers || is_older)) {
    if (warned_of_.insert(ping.cluster_id()).second) {
      log::warning("Node {}, of another cluster that is named '{}' too, expects a member at this address",
                   ping.from_endpoint(), settings.cluster_name);
    }
    return;
  }
  claimant_ = ping.from_endpoint();
  wanted_.clear();
  for (const Bytes& id : ids) wanted_.push_back(types::format_uuid(id));
  // One that is still asking its seeds may yet join that very cluster.
  if (context_.view || settings.seeds.empty()) displace();
}

Failure Claims::displace() {
  const Failure reason = fail(
      ErrorCode::kConfiguration,
      "Node {} expects a member of cluster '{}' here, and this folder is not that member's. Serving it would "
      "make a second database. Mount the member's folder; or, if that is lost, start this node with --seeds "
      "{} "
      "--replace {}",
      claimant_, context_.settings.cluster_name, claimant_, join(wanted_, " or "));
  on_displaced(reason);
  return reason;
}

}  // namespace sibila::cluster
