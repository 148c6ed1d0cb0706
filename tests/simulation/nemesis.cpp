#include "simulation/nemesis.h"

#include "types/uuid.h"

namespace sibila::simulation {

void Nemesis::restart(Machine& machine) {
  const bool is_away =
      absence_.machine == &machine && absence_.kind == Absence::Kind::kStopped && world_.now < absence_.until;
  if (!destroyed_.contains(machine.number) && !machine.end && !is_away) machine.start();
}

/// Between a write and its sync, or at any step of a flush or a compaction.
void Nemesis::plan_power_cut(Machine& machine) {
  disk::MemoryFileSystem& files = machine.disk->files();
  world_.chance(0.5) ? files.cut_power_at_next_sync() : files.cut_power_after(1 + world_.pick(20));
}

void Nemesis::strike() {
  remove_destroyed();
  if (trial_.damages_pages && world_.chance(0.3)) damage_page();
  if (restless_ != nullptr && world_.pick(3) == 0) {
    restless_->crash();
    restart(*restless_);
  }
  if (absence_.machine == nullptr && world_.chance(0.08)) {
    send_away(trial_.any_machine());
  } else if (world_.now >= absence_.until || world_.chance(0.5)) {
    pick_and_strike(trial_.any_machine());
  }
  keep_away();
}

void Nemesis::pick_and_strike(Machine& victim) {
  switch (world_.pick(17)) {
    case 0: victim.crash(); [[fallthrough]];
    case 1:
      if (victim.is_running()) plan_power_cut(victim);
      return world_.after(world_.up_to(4s), [this, &victim] { restart(victim); });
    case 2:
      if (!world_.chance(0.2)) return;
      for (Machine& machine : world_.machines) machine.crash();
      for (Machine& machine : world_.machines)
        world_.after(world_.up_to(500ms), [this, &machine] { restart(machine); });
      return;
    case 3: victim.paused_until = world_.now + world_.up_to(4s); return;
    case 4: return cut_links();
    case 5:
    case 6:
      world_.cuts.clear();
      world_.loss = world_.lateness = 0;
      for (Machine& machine : world_.machines) restart(machine);
      return;
    case 7:
      world_.loss = world_.chance(0.5) ? 0.01 : 0.1;
      world_.lateness = world_.chance(0.5) ? 0 : 0.03;
      return;
    case 8:
      for (Machine& machine : world_.machines) machine.clock_error = world_.up_to(400ms) - 200ms;
      if (world_.chance(0.5)) victim.clock_error = (world_.chance(0.5) ? 30 : -30) * 24h;
      return;
    case 9:
      if (world_.newest_view() && world_.newest_view()->voters().size() >= 5) {
        world_.submit(victim,
                      fmt::format("ALTER KEYSPACE ks WITH replication = {{'class': 'SimpleStrategy', "
                                  "'replication_factor': {}}}",
                                  2 + world_.pick(3)),
                      Consistency::kOne, [](const Result<Table>&) {});
      }
      return;
    case 10:
    case 11:
      // Long enough for control to go through several steps, if nothing held it back.
      victim.loops[world_.pick(victim.loops.size())].busy_until = world_.now + world_.up_to(2s);
      world_.busyness = world_.chance(0.5) ? 0 : 0.02;
      return;
    case 12: return change_release(victim);
    case 13: return change_address(victim);
    default: return change_members();
  }
}

/// For long enough that rounds of repair, and a join, go on without it.
void Nemesis::send_away(Machine& machine) {
  absence_ = {&machine, static_cast<Absence::Kind>(world_.pick(4)), world_.now + 5s + world_.up_to(8s)};
  if (absence_.kind == Absence::Kind::kStopped) machine.crash();
  if (world_.chance(0.4)) add_machine(trial_.any_machine());
  world_.after(absence_.until - world_.now, [this, &machine] {
    std::erase_if(world_.cuts, [&](const auto& cut) {
      return cut.first == machine.number || cut.second == machine.number;
    });
    restart(machine);
  });
}

void Nemesis::keep_away() {
  if (world_.now >= absence_.until) return;
  Machine& machine = *absence_.machine;
  if (absence_.kind == Absence::Kind::kFrozen) machine.paused_until = absence_.until;
  if (absence_.kind == Absence::Kind::kCutOff) world_.isolate(machine.number);
  const cluster::ViewPtr view = world_.newest_view();
  if (absence_.kind != Absence::Kind::kCutFromDriver || !view) return;
  for (const Machine& driver : world_.machines) {
    if (&driver != &machine && driver.settings.endpoint == view->voters().front()->endpoint())
      world_.cuts.insert({{driver.number, machine.number}, {machine.number, driver.number}});
  }
}

void Nemesis::change_address(Machine& machine) {
  Machine& other = trial_.any_machine();
  if (!machine.is_ready || machine.end) return;
  machine.crash();
  if (other.is_ready && !other.end && world_.chance(0.5)) {
    other.crash();
    world_.swap_addresses(machine, other);
    world_.after(world_.up_to(1s), [this, &other] { restart(other); });
  } else {
    world_.give_new_address(machine);
  }
  world_.after(world_.up_to(1s), [this, &machine] { restart(machine); });
}

void Nemesis::damage_page() {
  if (!rotting_.is_running() || !rotting_.store->flush()) return;
  const std::vector<store::SegmentPtr> segments = rotting_.segments();
  if (segments.empty()) return;
  const store::Segment& segment = *segments[world_.pick(segments.size())];
  rotting_.damage(segment, world_.pick(segment.bytes));
}

/// To the next release or back; or else all go to the next, and somebody finishes the upgrade too soon or in
/// time.
void Nemesis::change_release(Machine& machine) {
  const std::uint32_t next = cluster::kHighestFeatureLevel + 1;
  const auto restart_with = [this](Machine& one, std::uint32_t level) {
    if (one.settings.highest_feature_level == level) return;
    one.crash();
    one.settings.highest_feature_level = level;
    restart(one);
  };
  if (!has_finished_upgrade_ && world_.chance(0.6))
    return restart_with(machine, machine.settings.highest_feature_level == next ? next - 1 : next);
  has_finished_upgrade_ = true;
  settings_.highest_feature_level = next;
  for (Machine& each : world_.machines)
    world_.after(world_.up_to(2s), [=, &each] { restart_with(each, next); });
  world_.after(world_.up_to(4s), [&machine] {
    if (machine.is_ready) machine.cluster->raise_feature_level([](const Result<>&) {});
  });
}

void Nemesis::cut_links() {
  const std::size_t count = world_.machines.size();
  const bool is_one_way = world_.chance(0.3);
  const bool is_gradual = world_.chance(0.3);
  std::vector<bool> is_apart(count);
  for (std::size_t picks = 1 + world_.pick((count + 1) / 2); picks > 0; --picks)
    is_apart[world_.pick(count)] = true;
  for (std::size_t from = 0; from < count; ++from) {
    for (std::size_t to = 0; to < count; ++to) {
      if (is_apart[from] == is_apart[to] || (is_one_way && is_apart[from])) continue;
      // Link by link, and mended in another order.
      const Duration delay = is_gradual ? world_.up_to(1s) : 0s;
      world_.after(delay, [this, from, to] { world_.cuts.emplace(from, to); });
      world_.after(is_gradual ? delay + world_.up_to(3s) : 5s,
                   [this, from, to] { world_.cuts.erase({from, to}); });
    }
  }
}

void Nemesis::add_machine(const Machine& like, std::string replaces) {
  cluster::Settings settings = settings_;
  settings.data_centre = like.settings.data_centre;
  settings.rack = like.settings.rack;
  settings.replaces = std::move(replaces);
  for (const Machine& machine : world_.machines) settings.seeds.push_back(World::name_of(machine.number));
  world_.add_machine(settings);
}

void Nemesis::change_members() {
  const cluster::ViewPtr view = world_.newest_view();
  Machine& chosen = trial_.any_machine();
  if (world_.chance(0.35)) return add_machine(chosen);
  // One shrinking in a run, so that enough nodes for every copy, and a copy of every quorum's write, are
  // left.
  if (!view || has_shrunk_ || !chosen.is_ready || view->voters().size() < 5 || view->target) return;
  has_shrunk_ = true;
  if (!trial_.loses_disks || trial_.damages_pages)
    return chosen.cluster->decommission(true, [](const Result<>&) {});
  unremoved_id_ = chosen.replica->identity().host_id;
  destroyed_.insert(chosen.number);
  chosen.crash();
  is_replaced_ = world_.chance(0.5);
  if (is_replaced_) add_machine(chosen, types::format_uuid(*unremoved_id_));
}

void Nemesis::remove_destroyed() {
  const cluster::ViewPtr view = world_.newest_view();
  if (unremoved_id_ && view && view->has_removed(*unremoved_id_)) unremoved_id_.reset();
  if (Machine& asked = trial_.any_machine(); unremoved_id_ && !is_replaced_ && asked.is_ready)
    asked.cluster->remove(types::format_uuid(*unremoved_id_), false, [](const Result<>&) {});
}

void Nemesis::relent() {
  // What was planned for later has happened by then.
  world_.run_for(std::max<Duration>(5s, absence_.until - world_.now));
  world_.cuts.clear();
  world_.loss = world_.lateness = world_.busyness = 0;
  const bool has_last_power_cut = world_.chance(0.2) || trial_.fault == Fault::kIgnoredSyncs;
  for (Machine& machine : world_.machines) {
    if (has_last_power_cut) machine.crash();
    machine.disk->files().call_off_power_cut();
    machine.clock_error = {};
    restart(machine);
  }
  for (int tries = 0; unremoved_id_ && tries < 100; ++tries) {
    world_.run_for(500ms);
    remove_destroyed();
  }
}

}  // namespace sibila::simulation
