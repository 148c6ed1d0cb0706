#pragma once

#include "simulation/checks.h"

namespace sibila::simulation {

/// Breaks the network, the machines and their clocks, and changes the cluster's members and replication.
class Nemesis {
 public:
  Nemesis(Trial& trial, cluster::Settings settings)
      : trial_(trial),
        world_(trial.world),
        settings_(std::move(settings)),
        rotting_(trial.any_machine()),
        restless_(world_.chance(0.2) ? &trial.any_machine() : nullptr) {}

  void strike();
  /// Ends every fault, starts what is stopped, and sees a destroyed machine's removal through.
  void relent();

 private:
  void cut_links();
  void change_members();
  void add_machine(const Machine& like, std::string replaces = "");
  void change_address(Machine& machine);
  void send_away(Machine& machine);
  void keep_away();
  void damage_page();
  void change_release(Machine& machine);
  void pick_and_strike(Machine& victim);
  void plan_power_cut(Machine& machine);
  void remove_destroyed();
  void restart(Machine& machine);

  Trial& trial_;
  World& world_;
  cluster::Settings settings_;
  Machine& rotting_;
  /// If not null, it restarts at every third strike.
  Machine* const restless_;
  /// A machine that stays stopped, frozen or cut off for seconds, whatever else is mended.
  struct Absence {
    enum class Kind { kStopped, kFrozen, kCutOff, kCutFromDriver };
    Machine* machine = nullptr;
    Kind kind = Kind::kStopped;
    Duration until{};
  };
  Absence absence_;
  /// Whether the feature level may have been raised, so that no machine may go back.
  bool has_finished_upgrade_ = false;
  /// Machines whose disks are gone.
  std::set<std::size_t> destroyed_;
  /// The last of them, until the cluster has been told.
  std::optional<Bytes> unremoved_id_;
  bool is_replaced_ = false;
  bool has_shrunk_ = false;
};

}  // namespace sibila::simulation
