#pragma once

#include <gmock/gmock.h>

#include "base/log.h"
#include "cluster/context.h"
#include "simulation/checks.h"

namespace sibila::simulation {

using enum Consistency;
using testing::HasSubstr;

/// A story on a simulated cluster.
class Scenario : public testing::Test {
 protected:
  /// Only by `sibila repair`, or by a read if `settings.heals`, does a replica get what it missed.
  void form(std::size_t nodes, int copies = 3) {
    log::set_level(log::Level::kOff);
    for (std::size_t i = 0; i < nodes; ++i) world.add_machine(settings);
    calm();
    run(fmt::format(
        "CREATE KEYSPACE ks WITH replication = {{'class': 'SimpleStrategy', 'replication_factor': {}}}",
        copies));
    run("CREATE TABLE t (k int, c int, a int, b int, s int STATIC, PRIMARY KEY (k, c)) WITH gc_grace_seconds "
        "= 0");
  }

  void calm() {
    ASSERT_TRUE(world.run_until([this] { return world.is_calm(); }));
  }

  Table run(const std::string& cql, Consistency level = kAll, std::size_t at = 0) {
    Result<Table> rows = world.execute(world[at], cql, level);
    if (!rows) throw std::runtime_error(cql + ": " + rows.error().message);
    return *std::move(rows);
  }

  /// Runs it while the others are down.
  Table run_only_on(std::initializer_list<std::size_t> numbers, const std::string& cql) {
    for (Machine& machine : world.machines) {
      if (std::ranges::count(numbers, machine.number) == 0) machine.crash();
    }
    world.run_for(1s);
    Table rows = run(cql, numbers.size() == 1 ? kOne : kTwo, *numbers.begin());
    for (Machine& machine : world.machines) machine.start();
    calm();
    return rows;
  }

  void fill(int partitions) {
    for (int k = 0; k < partitions; ++k) run(fmt::format("INSERT INTO t (k, c, a) VALUES ({0}, 0, {0})", k));
  }

  /// Gives `look` each message of that kind and direction that passes between nodes from now on.
  template <typename Message>
  void watch(cluster::wire::Kind kind, bool is_reply, const std::function<void(const Message&)>& look) {
    world.filter = [=](std::size_t, std::size_t, const cluster::wire::Envelope& message) {
      if (message.kind() == kind && message.is_reply() == is_reply && !message.has_error_code())
        look(cluster::parse<Message>(message.body()).value());
      return false;
    };
  }

  /// Until what died before now has been purged everywhere.
  void purge() {
    for (int round = 0; round < 2; ++round) {
      world.run_for(2s);
      ASSERT_TRUE(world.repair());
    }
    for (Machine& machine : world.machines) machine.maintain();
  }

  /// Those rows of one partition, with `a` set to 1.
  void fill_wide(int k, int rows, const std::string& options = "") {
    std::string batch = "BEGIN BATCH " + options;
    for (int c = 0; c < rows; ++c) batch += fmt::format(" INSERT INTO t (k, c, a) VALUES ({}, {}, 1);", k, c);
    run(batch + " APPLY BATCH");
  }

  void ask_for_repair(bool is_full = false) {
    ASSERT_TRUE(
        world.operate([&](Completion<> done) { world[0].cluster->repair(is_full, std::move(done)); }));
  }
  /// Waits for its end.
  bool was_round_whole() {
    calm();
    return !cluster::is_partial(world.newest_view()->state.round());
  }

  Result<> decommission(std::size_t number) {
    return world.operate(
        [&](Completion<> done) { world[number].cluster->decommission(false, std::move(done)); });
  }
  Result<> remove(std::size_t number, bool is_forced = false) {
    return world.operate([&](Completion<> done) {
      world[0].cluster->remove(World::endpoint_of(number), is_forced, std::move(done));
    });
  }

  std::size_t live_keys(std::size_t number) { return world[number].count_keys("t").live; }
  std::size_t dead_keys(std::size_t number) { return world[number].count_keys("t").dead; }

  /// Moves what every node holds to segments.
  void flush() {
    for (Machine& machine : world.machines) ASSERT_TRUE(machine.store->flush());
  }
  /// Those that a deletion hides count too.
  std::uint64_t rows_in_segments(std::size_t number) {
    const schema::Generation table = world[number].replica->schema()->find_table("ks", "t")->generation;
    return world[number].store->usage().tables[table].entries;
  }

  World world{1};
  cluster::Settings settings{.heals = false};
};

}  // namespace sibila::simulation
