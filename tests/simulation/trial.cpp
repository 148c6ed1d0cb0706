#include "simulation/trial.h"

#include "simulation/changes.h"
#include "simulation/nemesis.h"
#include "simulation/views.h"

namespace sibila::simulation {
namespace {

constexpr Duration kStormLength = 20s;
constexpr Duration kCopiesStormLength = 6s;

/// Returns the keyspace's replication.
std::string form(World& world, std::size_t nodes, cluster::Settings settings) {
  const bool has_centres = nodes >= 6 && world.chance(0.5);
  settings.seeds = {World::name_of(0), World::name_of(1), World::name_of(2)};
  const std::size_t racks = 1 + world.pick(3);
  for (std::size_t i = 0; i < nodes; ++i) {
    settings.data_centre = has_centres && i % 2 == 1 ? "dc2" : "dc1";
    settings.rack = fmt::format("rack{}", world.pick(racks));
    world.add_machine(settings);
  }
  if (has_centres) return "'NetworkTopologyStrategy', 'dc1': 2, 'dc2': 2";
  return world.chance(0.5) ? "'NetworkTopologyStrategy', 'dc1': 3"
                           : "'SimpleStrategy', 'replication_factor': 3";
}

void lose_spans(Machine& machine) {
  store::Batch erasures;
  for (const Bytes& key : machine.keys_in(replica::Section::kUnrepaired))
    erasures.erase(table_of(replica::Section::kUnrepaired), key);
  SIBILA_CHECK(machine.store->apply(erasures));
}

void maintain_one(Trial& trial) {
  Machine& machine = trial.any_machine();
  if (trial.fault == Fault::kEarlyPurge && machine.is_running())
    machine.replica->set_horizons({machine.now_seconds() + 1, machine.now_seconds() + 1});
  for (Machine& each : trial.world.machines) {
    if (trial.fault == Fault::kLostSpans && each.is_running()) lose_spans(each);
  }
  machine.maintain();
}

/// For as long as the world runs.
void watch_absences(Trial& trial) {
  if (const cluster::ViewPtr view = trial.world.newest_view()) {
    if (view->state.has_range_horizons()) trial.has_purged_without_member = true;
    if (!view->state.excused().empty() && !view->target) trial.has_joined_without_member = true;
  }
  trial.world.after(50ms, [&trial] { watch_absences(trial); });
}

/// `step` makes the clients' requests.
void storm(Trial& trial, Nemesis& nemesis, Duration length, Duration between_strikes,
           const std::function<void()>& step) {
  World& world = trial.world;
  const Duration end = world.now + length;
  world.duplication = 0.02;
  watch_absences(trial);
  for (Duration next_strike = world.now; world.now < end;
       world.run_for(world.up_to(world.chance(0.3) ? 2ms : 80ms))) {
    step();
    if (world.chance(0.05)) maintain_one(trial);
    if (world.now < next_strike) continue;
    nemesis.strike();
    next_strike = world.now + world.up_to(between_strikes);
  }
}

/// Ends the faults, and waits for what they have left under way. False if a page stays damaged.
bool calm_down(Trial& trial, Nemesis& nemesis) {
  World& world = trial.world;
  nemesis.relent();
  // Until the last requests and late messages have ended.
  world.run_for(6s);
  const Duration before_mending = world.now;
  if (!world.run_until([&] { return std::ranges::none_of(world.machines, &Machine::has_damaged_segment); })) {
    trial.violate("damaged: a page has not been mended");
    return false;
  }
  // A round may have waited for the mending, and hints for that round. One that arrives during the next round
  // is spread only by the one after.
  if (world.now > before_mending) world.run_for(6s);
  return true;
}

/// Repairs, and then has every node forget all that it may.
bool repair_and_compact(Trial& trial, bool is_full) {
  World& world = trial.world;
  if (!world.repair(is_full)) {
    trial.violate("stuck: no whole repair; the step is {}",
                  static_cast<int>(world.newest_view()->state.step()));
    return false;
  }
  for (Machine& machine : world.machines) machine.maintain();
  return true;
}

cluster::Settings random_settings(Trial& trial, std::size_t repair_seconds) {
  return {.heals = trial.fault != Fault::kNoRepair && trial.fault != Fault::kNoMending,
          .repair_interval = std::chrono::seconds(repair_seconds),
          .scrub_interval = 5s,
          .hint_window = trial.world.chance(0.5) ? 1s : 1h,
          .join_patience = trial.world.chance(0.5) ? 500ms : 3s};
}

void try_tables(Trial& trial, std::uint64_t seed) {
  World& world = trial.world;
  const cluster::Settings settings = random_settings(trial, seed % 200 == 199 ? 15 : 1 + world.pick(6));
  const std::size_t nodes = seed % 1000 == 999 ? 100 : seed % 200 == 199 ? 50 : 3 + world.pick(5);
  const std::string replication = form(world, nodes, settings);
  if (!world.run_until([&] { return world.is_calm(); }))
    return trial.violate("stuck: the cluster did not form");

  const Result<Checks> checks = set_up_checks(trial, replication);
  if (!checks) return trial.violate("stuck: {}", checks.error().message);
  ChangeCheck changes(trial, *checks);
  // Until a round has been whole, nothing is purged while a member is away.
  if (settings.heals && world.machines.size() <= 7 && !world.repair())
    return trial.violate("stuck: no first repair");
  // Late, and all at once: a disk that goes back in time alone is noticed by the other nodes.
  if (trial.fault == Fault::kIgnoredSyncs) {
    world.after(kStormLength - 1s, [&] {
      for (Machine& machine : world.machines) machine.disk->ignore_syncs();
    });
  }

  Nemesis nemesis(trial, settings);
  storm(trial, nemesis, kStormLength, world.chance(0.5) ? 1s : 3s, [&] {
    (*checks)[world.chance(0.2) ? 0 : world.pick(checks->size())]->make_request();
    changes.step();
  });
  if (!calm_down(trial, nemesis)) return;
  if (trial.fault == Fault::kNoRepair)
    return world.run_until([&] { return world.is_calm(); }) ? check_converged(trial) : void();
  // A round's start is by a majority's last pings, which may be a second or two old.
  const Seconds quiet_since = world[0].now_seconds() - 3;
  if (!repair_and_compact(trial, false)) return;
  for (Machine& machine : world.machines) {
    if (machine.end && !*machine.end && !machine.end->error().message.contains("its cluster"))
      trial.violate("stuck: {}", machine.end->error().message);
  }
  check_converged(trial, Compared::kLive);
  // Purging a tombstone may uncover an older one in another run, which a replica that had merged the two has
  // lost. No reader can tell, and a full round spreads it.
  const bool differs = find_divergence(trial, Compared::kLiveAndDead).has_value();
  if (!repair_and_compact(trial, differs)) return;
  check_converged(trial);
  check_nothing_unrepaired(trial);
  check_purged(trial, quiet_since);
  for (const auto& check : *checks) check->judge();
  changes.judge();
}

void try_copies(Trial& trial, std::uint64_t /*seed*/) {
  World& world = trial.world;
  const cluster::Settings settings = random_settings(trial, world.chance(0.2) ? 2 + world.pick(4) : 3600);
  const std::string replication = form(world, 3 + world.pick(4), settings);
  if (!world.run_until([&] { return world.is_calm(); }) || !create_keyspace(trial, replication))
    return trial.violate("stuck: the cluster did not form");
  ViewCheck views(trial);
  ChangeCheck changes(trial, world.chance(0.5) ? ViewCheck::kTable : ChangeCheck::kOwnTable);
  Nemesis nemesis(trial, settings);
  storm(trial, nemesis, kCopiesStormLength, world.chance(0.5) ? 400ms : 1200ms, [&] {
    views.step();
    changes.step();
  });
  if (!calm_down(trial, nemesis)) return;
  // The tables' own replicas may differ until a round, and so may the answers to the views' queries.
  if (!repair_and_compact(trial, false) || !views.await_views()) return;
  views.judge();
  changes.judge();
}

Verdict run_cluster(std::uint64_t seed, Fault fault, decltype(try_tables)* run) {
  World world(seed);
  Trial trial{world, fault, world.chance(0.4)};
  trial.damages_pages =
      trial.loses_disks && (fault == Fault::kNoMending || (fault == Fault::kNone && world.chance(0.5)));
  trial.has_grace_for_batches = world.chance(0.5);
  run(trial, seed);
  const cluster::ViewPtr view = world.newest_view();
  return {trial.violations,
          world.fingerprint,
          world.machines.size(),
          trial.acknowledged,
          view ? view->epoch() : 0,
          trial.has_purged_without_member,
          trial.has_joined_without_member};
}

}  // namespace

Verdict run_trial(std::uint64_t seed, Fault fault) {
  return run_cluster(seed, fault, try_tables);
}

Verdict run_trial_of_copies(std::uint64_t seed, Fault fault) {
  return run_cluster(seed, fault, try_copies);
}

}  // namespace sibila::simulation
