#include "simulation/trial.h"

namespace sibila::simulation {
namespace {

constexpr Duration kLoneStormLength = 4s;

void strike_lone_machine(Trial& trial) {
  World& world = trial.world;
  Machine& machine = world[0];
  switch (world.pick(3)) {
    case 0: return machine.crash();
    case 1: machine.disk->loses_power_at_sync = true; return;
    default: machine.clock_error = world.chance(0.1) ? Duration(30 * 24h) : -world.up_to(60s);
  }
}

void forget_clock(Disk& disk) {
  storage::Batch batch;
  batch.erase(storage::Family::kMetadata, replica::section_key(replica::Section::kClock, {}));
  SIBILA_CHECK(disk.write(batch));
}

}  // namespace

Verdict run_lone_trial(std::uint64_t seed, Fault fault) {
  World world(seed);
  Trial trial{world, fault};
  Machine& machine = world.add_lone_machine();
  const Checks checks = set_up_checks(trial, "'SimpleStrategy', 'replication_factor': 1").value();
  machine.disk->ignores_syncs = fault == Fault::kIgnoredSyncs;

  // Requests come faster than syncs, so that reads and power cuts fall between a write and its sync.
  for (const Duration end = world.now + kLoneStormLength; world.now < end; world.run_for(world.up_to(8ms))) {
    if (fault == Fault::kForgottenClock && !machine.is_running()) forget_clock(*machine.disk);
    machine.start();
    checks[world.pick(checks.size())]->make_request();
    if (world.chance(0.01)) machine.maintain();
    if (world.chance(0.04)) strike_lone_machine(trial);
  }
  world.run_for(1s);
  machine.crash();
  machine.start();
  for (const auto& check : checks) check->judge();
  return {.violations = trial.violations, .nodes = 1, .acknowledged = trial.acknowledged};
}

}  // namespace sibila::simulation
