#include "cluster/control/membership.h"

#include "base/log.h"
#include "base/text.h"
#include "cluster/control/addresses.h"
#include "cluster/control/feature_level.h"
#include "cluster/control/transitions.h"

namespace sibila::cluster {
namespace {

constexpr Duration kJoinTimeout = 12s;

}  // namespace

Membership::Membership(Context& context, Log& log, Claims& claims)
    : context_(context),
      log_(log),
      claims_(claims),

      seeds_(context.settings.seeds) {
  Messenger& messenger = context.messenger;
  messenger.serve<wire::Nothing>(wire::HELLO, Messenger::Guard::kNone,
                                 [this](const wire::Nothing&) { return greet(); });
  messenger.serve<wire::Join>(wire::JOIN, Messenger::Guard::kNone,
                              [this](wire::Join join) { return let_in(std::move(join)); });
}

Member Membership::describe_self() const {
  Member self;
  self.set_id(context_.self);
  self.set_endpoint(context_.messenger.endpoint());
  self.set_data_centre(context_.settings.data_centre);
  self.set_rack(context_.settings.rack);
  self.set_joined_at(context_.clock.now() / kMicrosPerSecond);
  return self;
}

void Membership::say_once(const std::string& reason) {
  if (std::exchange(last_said_, reason) != reason) log::info("Waiting to join a cluster: {}", reason);
}

Async<wire::Hello> Membership::greet() {
  wire::Hello hello;
  hello.set_cluster_name(context_.settings.cluster_name);
  hello.set_id(context_.self);
  hello.set_is_member(context_.view != nullptr);
  hello.set_has_data(has_data(context_));
  for (const std::string& seed : seeds_) hello.add_seeds(seed);
  co_return hello;
}

Async<> Membership::enter_cluster() {
  for (Duration pause = 20ms; !co_await ask_seeds(); pause = std::min<Duration>(pause * 5 / 4, 1s))
    co_await context_.back_off(pause);
  co_return {};
}

Async<std::vector<std::string>> Membership::list_seeds() {
  std::vector<std::string> seeds;
  for (const std::string& seed : context_.settings.seeds) {
    std::vector<std::string> endpoints =
        (co_await resolve(context_, seed).attempt()).value_or(std::vector{seed});
    // A node with an IPv4 and an IPv6 address is one node.
    const auto is_ipv6 = [](const std::string& endpoint) { return endpoint.starts_with('['); };
    if (!std::ranges::all_of(endpoints, is_ipv6)) std::erase_if(endpoints, is_ipv6);
    if (endpoints.size() == 1) endpoints = {seed};
    std::ranges::sort(endpoints);
    seeds.insert(seeds.end(), endpoints.begin(), endpoints.end());
  }
  co_return seeds;
}

Async<bool> Membership::ask_seeds() {
  seeds_ = co_await list_seeds();
  const std::vector<std::string>& seeds = seeds_;
  std::vector<Async<wire::Hello>> calls;
  for (const std::string& seed : seeds)
    calls.push_back(context_.messenger.call<wire::Hello>(Address(seed), wire::HELLO, wire::Nothing()));
  const std::vector<Result<wire::Hello>> hellos = co_await results_of(context_.runtime, std::move(calls));

  for (std::size_t i = 0; i < seeds.size(); ++i) {
    // A new connection looks the seed's name up again.
    if (!hellos[i] && hellos[i].error().code == ErrorCode::kTimeout) context_.host.reconnect(seeds[i]);
    if (hellos[i] && hellos[i]->cluster_name() != context_.settings.cluster_name) {
      co_return fail(ErrorCode::kConfiguration, "Seed {} is of cluster '{}', and this node of '{}'", seeds[i],
                     hellos[i]->cluster_name(), context_.settings.cluster_name);
    }
  }
  // A seed without seeds of its own is serving alone, and founds a cluster when asked to let a node in.
  for (const bool wants_member : {true, false}) {
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      if (!hellos[i] || !(wants_member ? hellos[i]->is_member() : hellos[i]->seeds().empty())) continue;
      if (co_await join_through(seeds[i])) co_return true;
      if (!wants_member) co_return false;
    }
    if (std::ranges::any_of(hellos, [](const auto& hello) { return hello && hello->is_member(); }))
      co_return false;
  }

  // Every seed must work out the same founder, or there could be two clusters.
  std::size_t founder = 0;
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    if (!hellos[i] || !std::ranges::equal(hellos[i]->seeds(), seeds)) {
      say_once(fmt::format("seed {} {}", seeds[i], hellos[i] ? "has other seeds" : "does not answer"));
      co_return false;
    }
    if (!hellos[i]->has_data() || hellos[i]->id() == hellos[founder]->id()) continue;
    if (hellos[founder]->has_data()) {
      co_return fail(ErrorCode::kConfiguration,
                     "Seeds {} and {} both hold data, and a cluster can start from only one", seeds[founder],
                     seeds[i]);
    }
    founder = i;
  }
  if (!context_.settings.replaces.empty()) {
    // Only now that no seed is a member, since the caller may be of another cluster with the same name.
    if (!claims_.claimant().empty()) co_return co_await join_through(claims_.claimant());
    say_once("no seed is a member, and no member has called");
    co_return false;
  }
  if (hellos[founder]->id() != context_.self) co_return false;
  co_await claims_.await_none();
  // The seeds are asked again, since their names may stand for more nodes after that wait.
  if (!std::exchange(has_listened_, true)) co_return co_await ask_seeds();
  co_await found();
  co_return true;
}

Async<bool> Membership::join_through(std::string seed) {
  if (has_data(context_))
    co_return fail(ErrorCode::kConfiguration,
                   "This node holds data, and only an empty one can join the cluster of {}", seed);
  // The cluster's tables may have the generations of those that this node dropped while it served alone.
  if (context_.replica.schema()->next_generation != schema::Schema().next_generation) {
    co_await completion_of(context_.runtime, [this](Completion<> done) {
      context_.replica.forget_dropped_tables(std::move(done));
    });
  }
  wire::Join join;
  join.set_cluster_name(context_.settings.cluster_name);
  *join.mutable_member() = describe_self();
  join.set_replaces(context_.settings.replaces);
  join.set_highest_feature_level(context_.settings.highest_feature_level);
  Address to(std::move(seed));
  to.timeout = kJoinTimeout;
  Result<wire::Entry> entry =
      co_await context_.messenger.call<wire::Entry>(std::move(to), wire::JOIN, std::move(join)).attempt();
  if (!entry && entry.error().code == ErrorCode::kInvalid) co_return Failure(entry.error());
  if (!entry) {
    say_once(entry.error().message);
    co_return false;
  }
  co_await log_.install(*std::move(entry));
  co_return true;
}

Async<> Membership::found() {
  const auto turn = co_await founding_.enter(context_.runtime, "");
  if (context_.view) co_return {};
  on_founding();
  Member self = describe_self();
  for (const ring::Token token : ring::allocate_tokens({}, self.data_centre(), context_.random))
    self.add_tokens(token);
  co_return co_await log_.found(std::move(self)).attempt();
}

Async<wire::Entry> Membership::let_in(wire::Join join) {
  if (join.cluster_name() != context_.settings.cluster_name ||
      join.member().id().size() != context_.self.size())
    co_return invalid("That is a node of cluster '{}'", context_.settings.cluster_name);
  if (!context_.view && !context_.settings.seeds.empty())
    co_return fail(kStale, "the seed is in no cluster yet");
  if (!context_.view && context_.settings.is_seed) co_await claims_.await_none();
  co_await found();
  co_await log_.propose(
      [&](Log::Draft& draft) -> Result<bool> {
        if (draft.view.has_removed(join.member().id()))
          return invalid("This node has been removed from its cluster. Start it with an empty folder");
        if (draft.view.find(join.member().id()) != nullptr) return false;
        TRY(check_feature_level(draft.state, join.highest_feature_level()));
        Member* replaced = join.replaces().empty() ? nullptr : TRY(find_member(draft.state, join.replaces()));
        if (replaced != nullptr && context_.liveness.is_up(*replaced))
          return fail(ErrorCode::kOverloaded, "{} is up, so it cannot be replaced", join.replaces());
        TRY(admit(draft.state, join.member(), replaced, context_.random));
        return true;
      },
      false);
  co_return log_.snapshot();
}

Async<> Membership::decommission(bool is_forced) {
  return log_.propose(
      [this, is_forced](Log::Draft& draft) -> Result<bool> {
        TRY(start_leaving(draft.state, *draft.view.schema, context_.self, is_forced));
        return true;
      },
      true);
}

Async<> Membership::remove(std::string name, bool is_forced) {
  const Log::Change change = [&](Log::Draft& draft) -> Result<bool> {
    const Member named = *TRY(find_member(draft.state, name));
    if (context_.liveness.is_up(named))
      return invalid("{} is up. Run `sibila decommission` on it, which keeps all its data", name);
    if (is_forced && draft.view.find(context_.self)->status() == Member::JOINING)
      return invalid("This node is still joining: force the removal on another");
    for (const Member* member : draft.view.active()) {
      if (member->id() == named.id() || (is_forced && !context_.liveness.is_up(*member)))
        TRY(remove_member(draft.state, member->id()));
    }
    return true;
  };
  // With a majority up, its consent is safer than force, and the named member is all that goes.
  is_forced = is_forced && !Quorum::majority_of(context_.view->voters()).check_available(context_.liveness);
  co_return co_await (is_forced ? log_.force(change) : log_.propose(change, true)).attempt();
}

}  // namespace sibila::cluster
