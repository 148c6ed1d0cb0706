#pragma once

#include <cstdint>

#include "base/result.h"

/// Seeded trials of the real store, on one thread and on a disk in memory, so that a seed replays exactly.
/// Each gives how many checks it made, or what went wrong.
namespace sibila::store::trials {

/// Random writes, reads, flushes, compactions and restarts, beside a Model. It counts reads.
Result<std::uint64_t> run_model_trial(std::uint64_t seed, int steps = 600);

/// A fault to plant, to show that a trial can fail.
enum class Lie { kNone, kSyncsOfFiles, kSyncsOfNames };

inline constexpr int kCutsInTrial = 20;

/// Power cuts at any operation, among failed syncs and full disks. After each, the store must hold all that
/// was synced, and be what the batches up to some one made it. It counts cuts.
Result<std::uint64_t> run_power_trial(std::uint64_t seed, Lie lie = Lie::kNone);

/// Flips a bit, zeroes a sector, truncates or removes, in any file. The store must give the right rows or an
/// error that names the file, and a start that it refuses must change nothing. It counts harms.
Result<std::uint64_t> run_damage_trial(std::uint64_t seed, int harms = 100);

}  // namespace sibila::store::trials
