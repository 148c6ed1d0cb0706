#include "simulation/changes.h"
#include "simulation/trial.h"
#include "simulation/views.h"

namespace sibila::simulation {
namespace {

constexpr Duration kLoneStormLength = 4s;

void strike_lone_machine(Trial& trial) {
  World& world = trial.world;
  Machine& machine = world[0];
  switch (world.pick(4)) {
    case 0: return machine.crash();
    case 1: return machine.disk->files().cut_power_at_next_sync();
    case 2: return machine.disk->files().cut_power_after(1 + world.pick(20));
    default: machine.clock_error = world.chance(0.1) ? Duration(30 * 24h) : -world.up_to(60s);
  }
}

/// Requests come faster than syncs, so that reads and power cuts fall between a write and its sync.
void storm_alone(Trial& trial, Duration length, const std::function<void()>& step) {
  World& world = trial.world;
  Machine& machine = world[0];
  for (const Duration end = world.now + length; world.now < end; world.run_for(world.up_to(8ms))) {
    machine.start();
    step();
    if (world.chance(0.01)) machine.maintain();
    if (world.chance(0.05)) strike_lone_machine(trial);
  }
  world.run_for(1s);
  machine.crash();
  machine.start();
}

}  // namespace

Verdict run_lone_trial(std::uint64_t seed, Fault fault) {
  World world(seed);
  Trial trial{world, fault};
  Machine& machine = world.add_lone_machine();
  const Checks checks = set_up_checks(trial, "'SimpleStrategy', 'replication_factor': 1").value();
  ChangeCheck changes(trial, checks);
  if (fault == Fault::kIgnoredSyncs) machine.disk->ignore_syncs();
  machine.forgets_clock = fault == Fault::kForgottenClock;

  storm_alone(trial, kLoneStormLength, [&] {
    checks[world.pick(checks.size())]->make_request();
    changes.step();
  });
  for (const auto& check : checks) check->judge();
  changes.judge();
  return {.violations = trial.violations, .nodes = 1, .acknowledged = trial.acknowledged};
}

Verdict run_lone_trial_of_copies(std::uint64_t seed, Fault fault) {
  World world(seed);
  Trial trial{world, fault};
  world.add_lone_machine();
  SIBILA_CHECK(create_keyspace(trial, "'SimpleStrategy', 'replication_factor': 1"));
  ViewCheck views(trial);
  ChangeCheck changes(trial, ViewCheck::kTable);
  storm_alone(trial, kLoneStormLength / 5, [&] {
    views.step();
    changes.step();
  });
  if (views.await_views()) views.judge();
  changes.judge();
  return {.violations = trial.violations, .nodes = 1, .acknowledged = trial.acknowledged};
}

}  // namespace sibila::simulation
