#include "simulation/changes.h"

#include "cluster/changes/position.h"

namespace sibila::simulation {
namespace {

constexpr std::string_view kOwnTable = "followed";

/// Empty for none.
std::string choose_table(World& world, const Checks& checks) {
  const std::size_t choice = world.pick(6);
  if (choice < 3) return {};
  if (choice == 3) return std::string(kOwnTable);
  const std::string definition = checks[world.pick(checks.size())]->table();
  return definition.substr(0, definition.find(' '));
}

replica::Patch merged(replica::Patch patch, const replica::Patch& other) {
  SIBILA_CHECK(replica::merge_into(patch, other));
  return patch;
}

replica::Patch live_part(replica::Patch patch, const schema::Table& table, Seconds now) {
  SIBILA_CHECK(replica::normalise(patch, table, {.expired = now}));
  remove_the_dead(patch, now);
  return patch;
}

/// It changes whenever ranges move.
std::string placement_of(World& world) {
  const cluster::ViewPtr view = world.newest_view();
  if (!view) return {};
  return fmt::format("{} {} {} {}", view->state.schema_epoch(), view->state.members_size(),
                     view->state.removed_size(), view->active().size());
}

void lose_logs(World& world) {
  const std::array everything{model::TokenRange()};
  for (Machine& machine : world.machines) {
    if (machine.is_running())
      static_cast<void>(machine.store->drop_ranges(table_of(replica::Section::kChanges), everything));
    if (machine.disk->has_lost_power()) machine.crash();
  }
}

}  // namespace

void Follower::read_page(Machine& at) {
  if (!at.is_ready) return;
  is_reading_ = true;
  const auto is_answered = std::make_shared<bool>(false);
  const auto answer = [this, is_answered](const Result<cluster::ChangePage>& page) {
    if (!std::exchange(*is_answered, true)) take(page);
  };
  world_.after(3s, [answer] { answer(fail(ErrorCode::kTimeout, "The node did not answer")); });
  const cluster::ChangeRequest request{"ks", table_, position,
                                       world_.chance(0.2) ? 1 + world_.pick(8) : 1000};
  at.loops.back().post([&at, request, answer] {
    const auto if_powered = [&at, answer](const Result<cluster::ChangePage>& page) {
      if (!at.disk->has_lost_power()) answer(page);
    };
    if (at.serves_alone) return cluster::read_own_changes(*at.replica, request, if_powered);
    at.cluster->read_changes(request, if_powered);
  });
}

void Follower::take(const Result<cluster::ChangePage>& page) {
  is_reading_ = has_caught_up_ = false;
  if (!page) {
    const ErrorCode code = page.error().code;
    // A node that lags may not know that cdc is on.
    const bool is_behind =
        page.error().message.contains("keeps no changes") || page.error().message.contains("does not exist");
    if ((code == ErrorCode::kInvalid && !is_behind) || code == ErrorCode::kProtocol) refusal = page.error();
    return;
  }
  const bool stops_inside = !page->events.empty() && world_.chance(0.2);
  const std::size_t taken = stops_inside ? 1 + world_.pick(page->events.size()) : page->events.size();
  for (const cluster::ChangeEvent& event : std::span(page->events).first(taken)) {
    copy = merged(std::move(copy), replica::decode_patch(event.change).value());
    events.push_back(event);
  }
  position = stops_inside ? events.back().position : page->position;
  has_caught_up_ = !stops_inside && page->has_caught_up && page->unreachable.empty();
}

bool Follower::catch_up() {
  world_.run_until([this] { return !is_reading_; });
  has_caught_up_ = false;
  for (int tries = 0; tries < 1000 && !has_caught_up_ && !refusal; ++tries) {
    Machine& machine = world_[world_.pick(world_.machines.size())];
    if (!machine.end) read_page(machine);
    world_.run_until([this] { return !is_reading_; });
  }
  return has_caught_up_;
}

ChangeCheck::ChangeCheck(Trial& trial, const Checks& checks)
    : trial_(trial), follower_(trial.world, choose_table(trial.world, checks)) {
  const std::string& table = follower_.table();
  if (table.empty()) return;
  const std::string cql =
      table == kOwnTable
          ? fmt::format("CREATE TABLE {} (k int PRIMARY KEY, v int) WITH cdc = true AND gc_grace_seconds = 0",
                        table)
          : fmt::format("ALTER TABLE {} WITH cdc = true", table);
  if (const Result<Table> done = trial.world.execute(trial.ready_machine(), cql); !done)
    trial.violate("stuck: {}", done.error().message);
  first_placement_ = placement_of(trial.world);
}

void ChangeCheck::step() {
  if (follower_.table().empty()) return;
  World& world = trial_.world;
  if (follower_.table() == kOwnTable && world.chance(0.1)) write();
  if (trial_.fault == Fault::kLostChanges && world.chance(0.02)) lose_logs(world);
  if (follower_.is_reading() || world.now < next_read_) return;
  follower_.read_page(trial_.any_machine());
  next_read_ = world.now + world.up_to(trial_.is_alone() ? 200ms : world.chance(0.1) ? 5s : 1s);
}

void ChangeCheck::write() {
  World& world = trial_.world;
  Write& made =
      writes_.emplace_back(Write{{world.now}, world.chance(0.3) ? Consistency::kOne : Consistency::kQuorum});
  const std::string cql = fmt::format("UPDATE {} USING TIMESTAMP {} SET v = 1 WHERE k = {}", kOwnTable,
                                      writes_.size(), world.pick(4));
  world.submit(trial_.any_machine(), cql, made.level,
               [this, &made](const Result<Table>& outcome) { made.finish(trial_, outcome); });
}

void ChangeCheck::judge() {
  if (follower_.table().empty()) return;
  if (!follower_.catch_up()) {
    return trial_.violate("stuck: the change stream does not catch up. {}",
                          follower_.refusal ? follower_.refusal->message : "");
  }
  compare_copy();
  look_for_writes();
}

void ChangeCheck::compare_copy() {
  const Machine& any = trial_.ready_machine();
  const schema::TablePtr table = any.replica->schema()->find_table("ks", follower_.table());
  const Seconds now = any.now_seconds();
  replica::Patch stored;
  for (const Machine& machine : trial_.world.machines) {
    if (machine.is_ready && !machine.end) stored = merged(std::move(stored), machine.stored(table->name));
  }
  const replica::Patch copied = live_part(follower_.copy, *table, now);
  if (live_part(merged(follower_.copy, stored), *table, now) != copied)
    return trial_.violate("changes: the copy of {} lacks some", table->name);
  const replica::Patch live = live_part(stored, *table, now);
  if (live == copied) return;
  replica::Patch unexplained = stored;
  for (const cluster::ChangeEvent& event : follower_.events) {
    const replica::Patch change = replica::decode_patch(event.change).value();
    const bool is_in_table = live_part(merged(stored, change), *table, now) == live;
    if (is_in_table || !may_have_left_table(*table, event.change))
      unexplained = merged(std::move(unexplained), change);
  }
  if (live_part(unexplained, *table, now) != live)
    trial_.violate("changes: the copy of {} has some that the table lacks", table->name);
}

// The stream shows a write as soon as one replica has synced it. The table loses it after all if no other
// gets it, and that replica loses its disk or gives up the range. A change of replication may take two
// replicas away at once.
bool ChangeCheck::may_have_left_table(const schema::Table& table, BytesView change) const {
  if (trial_.is_alone()) return false;
  const std::array ids{replica::ChangeId::of(change)};
  std::size_t logs = 0;
  for (const Machine& machine : trial_.world.machines) {
    if (!machine.is_ready || machine.end) continue;
    store::Snapshot snapshot = machine.store->snapshot();
    for (const replica::LogExtent& extent : replica::read_extents(snapshot, table.id).value())
      logs += replica::find_ids(snapshot, extent.log, cluster::kOffsetLimit, ids).value().front() ? 1 : 0;
  }
  if (logs > 2) return false;
  return trial_.loses_disks || (logs > 0 && placement_of(trial_.world) != first_placement_);
}

void ChangeCheck::look_for_writes() {
  std::set<Timestamp> arrived;
  for (const cluster::ChangeEvent& event : follower_.events)
    arrived.insert(replica::ChangeId::of(event.change).write_time);
  for (std::size_t i = 0; i < writes_.size(); ++i) {
    const bool has_arrived = arrived.contains(static_cast<Timestamp>(i + 1));
    const bool is_safe = writes_[i].level == Consistency::kQuorum || !trial_.loses_disks;
    if (!has_arrived && is_safe && writes_[i].fate == Call::Fate::kAcknowledged)
      trial_.violate("changes: write {} has not arrived", i + 1);
    if (has_arrived && writes_[i].fate == Call::Fate::kRefused)
      trial_.violate("changes: write {} was refused, and has arrived", i + 1);
  }
}

}  // namespace sibila::simulation
