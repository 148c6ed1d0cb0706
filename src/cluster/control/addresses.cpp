#include "cluster/control/addresses.h"

#include "base/log.h"
#include "base/text.h"

namespace sibila::cluster {
namespace {

constexpr Duration kOwnNameInterval = 2s;
constexpr Duration kSeekInterval = 1s;
constexpr Duration kAnnounceInterval = 250ms;
/// How long a majority is out of reach before the log says so, and how often it says so again.
constexpr Duration kIsolationGrace = 2s;
constexpr Duration kIsolationReminder = 30s;

}  // namespace

Async<std::vector<std::string>> resolve(Context& context, std::string endpoint) {
  using Endpoints = std::vector<std::string>;
  co_return co_await completion_of<Endpoints>(
      context.runtime, [&](Completion<Endpoints> done) { context.host.resolve(endpoint, std::move(done)); });
}

const std::string& Addresses::listed_endpoint() const {
  return context_.view->find(context_.self)->endpoint();
}

Async<> Addresses::follow_own_name() {
  const std::string& name = context_.settings.advertised_name;
  while (true) {
    co_await context_.runtime.sleep(kOwnNameInterval);
    const Result<std::vector<std::string>> endpoints = co_await resolve(context_, name).attempt();
    if (!endpoints || std::ranges::count(*endpoints, context_.messenger.endpoint()) > 0) continue;
    log::info("This node's name, {}, now stands for {}", name, endpoints->front());
    context_.messenger.set_endpoint(endpoints->front());
  }
}

Members Addresses::missing_members() const {
  Members missing = context_.view->active();
  erase_if(missing, [this](const Member* member) { return context_.liveness.is_up(*member); });
  return missing;
}

bool Addresses::is_up_at(const std::string& endpoint) const {
  return endpoint == context_.messenger.endpoint() ||
         std::ranges::any_of(context_.liveness.up_among(context_.view->active()), [&](const Member* member) {
           return member->id() != context_.self &&
                  context_.messenger.directory.endpoint_of(*member) == endpoint;
         });
}

Async<> Addresses::seek_members() {
  Runtime& runtime = context_.runtime;
  // A node that has not moved usually finds the others where they were.
  if (listed_endpoint() == context_.messenger.endpoint()) co_await runtime.sleep(kSeekInterval);
  Duration warns_at = runtime.now() + kIsolationGrace;
  while (true) {
    const Members missing = missing_members();
    if (!missing.empty()) {
      const wire::Probe probe = pinger_.make_probe(missing);
      for (const std::string& seed : context_.settings.seeds) runtime.spawn(ask_seed(seed, probe));
    }
    if (Quorum::majority_of(context_.view->voters()).check_available(context_.liveness)) {
      warns_at = runtime.now() + kIsolationGrace;
    } else if (runtime.now() >= warns_at) {
      warn_of_isolation(missing);
      warns_at = runtime.now() + kIsolationReminder;
    }
    co_await runtime.sleep(kSeekInterval);
  }
}

Async<> Addresses::ask_seed(std::string seed, wire::Probe probe) {
  if (!resolving_.insert(seed).second) co_return {};
  const Result<std::vector<std::string>> endpoints = co_await resolve(context_, seed).attempt();
  resolving_.erase(seed);
  if (!endpoints) {
    unresolved_.insert(seed);
    co_return {};
  }
  unresolved_.erase(seed);
  for (const std::string& endpoint : *endpoints) {
    if (is_up_at(endpoint)) continue;
    // The reply is a refusal, whose envelope says who is there.
    context_.messenger.send<wire::Ping>(
        Address(endpoint), wire::PING, probe, [this, endpoint](const Result<wire::Ping>& reply) {
          if (!reply && reply.error().code == ErrorCode::kTimeout && !is_up_at(endpoint))
            context_.host.reconnect(endpoint);
        });
  }
  co_return {};
}

void Addresses::warn_of_isolation(const Members& missing) const {
  std::vector<std::string> seeds;
  for (const std::string& seed : context_.settings.seeds)
    seeds.push_back(unresolved_.contains(seed) ? seed + " (which has no address)" : seed);
  log::warning("This node cannot reach a majority of its cluster. It misses {}, and {}",
               context_.messenger.directory.list(missing),
               seeds.empty() ? "has no --seeds by which to find them if they have moved"
                             : "asks for them at its seeds, " + join(seeds));
}

Async<> Addresses::announce_endpoint() {
  const Log::Change change = [this](Log::Draft& draft) -> Result<bool> {
    Member& self = *std::ranges::find(*draft.state.mutable_members(), context_.self, &Member::id);
    if (self.endpoint() == context_.messenger.endpoint()) return false;
    self.set_endpoint(context_.messenger.endpoint());
    return true;
  };
  while (true) {
    while (listed_endpoint() == context_.messenger.endpoint())
      co_await context_.runtime.sleep(kAnnounceInterval);
    log::info("This node has moved from {} to {}, and needs a majority to record that", listed_endpoint(),
              context_.messenger.endpoint());
    while (!co_await log_.propose(change, true).attempt()) co_await context_.back_off(kAnnounceInterval);
    log::info("The cluster has recorded this node at {}", listed_endpoint());
    co_await context_.runtime.sleep(kAnnounceInterval);
  }
}

}  // namespace sibila::cluster
