#pragma once

#include "simulation/world.h"

/// Each check has a table, makes clients' requests to it, and judges what they were told.
namespace sibila::simulation {

/// Faults that a test plants, to see that a check can fail.
enum class Fault {
  kNone,
  kIgnoredSyncs,
  kForgottenClock,
  kReadsAtOne,
  kLocalConditions,
  kEarlyPurge,
  kRetriedIncrements,
  kUnloggedBatches,
  kNoRepair,
  kLostSpans,
  kLostNotes,
  kLostLedgers,
  kNoMending,
  kLostChanges,
  kNoPurge
};

struct Trial {
  World& world;
  Fault fault = Fault::kNone;
  /// A disk may be destroyed, and with it what only one replica had.
  bool loses_disks = false;
  /// In place of that, the pages of one disk keep going bad.
  bool damages_pages = false;
  /// Without a grace, a write at ANY is lost if purging goes on without the only node that has it.
  bool has_grace_for_batches = false;
  bool has_purged_without_member = false;
  bool has_joined_without_member = false;
  /// Each opens with the name of the promise that was broken.
  std::vector<std::string> violations;
  std::size_t acknowledged = 0;

  bool is_alone() { return world[0].serves_alone; }
  Machine& any_machine() { return world[world.pick(world.machines.size())]; }
  Machine& ready_machine();
  /// At ALL, once all is calm.
  Table final_read(const std::string& cql);

  template <typename... Args>
  void violate(fmt::format_string<Args...> format, Args&&... arguments) {
    violations.push_back(fmt::format(format, std::forward<Args>(arguments)...) +
                         fmt::format(" at {} ms", world.now / 1ms));
  }
};

/// A request, as its client saw it.
struct Call {
  enum class Fate { kUnknown, kAcknowledged, kRefused };

  Duration began{};
  Duration ended = Duration::max();
  Fate fate = Fate::kUnknown;

  void finish(Trial& trial, const Result<Table>& outcome);
  bool was_acknowledged_by(Duration time) const { return fate == Fate::kAcknowledged && ended < time; }
};

class Check {
 public:
  virtual ~Check() = default;

  virtual std::string table() const = 0;
  virtual bool has_grace() const { return false; }
  virtual void make_request() = 0;
  virtual void judge() = 0;
};

/// No acknowledged write is lost, nothing deleted returns, and reads + writes > copies gives the latest
/// value.
std::unique_ptr<Check> check_rows(Trial& trial);
std::unique_ptr<Check> check_linearizable(Trial& trial);
/// A counter lies between its acknowledged and attempted sums.
std::unique_ptr<Check> check_counters(Trial& trial);
std::unique_ptr<Check> check_batches(Trial& trial);
/// As check_rows(), for many partitions that are each written once.
std::unique_ptr<Check> check_facts(Trial& trial);

/// It is named `ks`.
Result<> create_keyspace(Trial& trial, const std::string& replication);

using Checks = std::array<std::unique_ptr<Check>, 5>;
/// Those five, in that order, with their tables in a new keyspace `ks`.
Result<Checks> set_up_checks(Trial& trial, const std::string& replication);

/// Of a normalised patch.
void remove_the_dead(replica::Patch& patch, Seconds now);

enum class Compared { kLive, kLiveAndDead };
/// Says where the replicas of some range differ, if they do.
std::optional<std::string> find_divergence(Trial& trial, Compared compared);
/// Every range's replicas hold the same state.
void check_converged(Trial& trial, Compared compared = Compared::kLiveAndDead);

/// For after a whole round with no write since: no member has anything left to compare.
void check_nothing_unrepaired(Trial& trial);
/// For after two whole rounds that began at that second or later, and a compaction: no member has anything
/// that died before it.
void check_purged(Trial& trial, Seconds before);

}  // namespace sibila::simulation
