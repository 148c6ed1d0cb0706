#include "cluster/control/claims.h"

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

bool Claims::may_stand_in_for(const wire::Sought& member) const {
  if (!has_data(context_)) return true;
  if (context_.view && context_.view->active().size() > 1) return false;
  // With the member's own id, this folder is a copy from when the member served alone.
  if (member.id() == context_.self) return true;
  const std::optional<Seconds>& made_at = context_.settings.folder_made_at;
  return !made_at || *made_at >= member.alive_at();
}

void Claims::note(const wire::Envelope& ping) {
  const Settings& settings = context_.settings;
  const Result<wire::Probe> probe = parse<wire::Probe>(ping.body());
  if (!probe || probe->cluster_name() != settings.cluster_name) return;
  const bool is_asking_seeds = !context_.view && !settings.seeds.empty();
  std::vector<std::string> wanted;
  for (const wire::Sought& member : probe->sought()) {
    // A node that is being let in is sought by its own id before it has a view.
    if (is_asking_seeds && member.id() == context_.self) return;
    if (member.id().size() == types::kUuidSize && may_stand_in_for(member))
      wanted.push_back(types::format_uuid(member.id()));
  }
  if (wanted.empty()) {
    if (warned_of_.insert(ping.cluster_id()).second) {
      log::warning("Node {}, of another cluster that is named '{}' too, expects a member at this address",
                   ping.from_endpoint(), settings.cluster_name);
    }
    return;
  }
  claimant_ = ping.from_endpoint();
  wanted_ = std::move(wanted);
  // One that is still asking its seeds may yet join that very cluster.
  if (!is_asking_seeds) displace();
}

Failure Claims::displace() {
  const Failure reason = fail(
      ErrorCode::kConfiguration,
      "Node {} expects a member of cluster '{}' here, and this folder does not hold that member's data. "
      "Serving it would make a second database. If it is meant to be one, give it another --cluster-name. "
      "Otherwise mount the member's folder; or, if that is lost, start this node with --seeds {} --replace "
      "{}",
      claimant_, context_.settings.cluster_name, claimant_, join(wanted_, " or "));
  on_displaced(reason);
  return reason;
}

}  // namespace sibila::cluster
