#include <deque>

#include "store_trials/comparison.h"
#include "store_trials/trials.h"
#include "store_trials/watched_disk.h"

namespace sibila::store::trials {
namespace {

class PowerTrial {
 public:
  PowerTrial(std::uint64_t seed, Lie lie) : dice_(seed), workload_(dice_.next()), disk_(dice_.next()) {
    disk_.watcher = [this, lie](WatchedDisk::Operation operation, const std::string& /*name*/) {
      const bool is_of_file = operation == WatchedDisk::Operation::kSyncOfFile;
      if (!is_of_file && operation != WatchedDisk::Operation::kSyncOfNames) return;
      disk_.memory.ignores_syncs = cuts_ > 0 && lie == (is_of_file ? Lie::kSyncsOfFiles : Lie::kSyncsOfNames);
      disk_.memory.fails_syncs = syncs_before_failure_-- == 0;
      if (disk_.memory.fails_syncs) has_failed_sync_ = true;
    };
  }

  Result<std::uint64_t> run() {
    TRY(Store::open(disk_, workload_.clock(), {.creates = true, .is_threaded = false}));
    for (; cuts_ < kCutsInTrial; ++cuts_) {
      if (const Result<> outcome = run_until_cut(); !outcome)
        return invalid("After {} cuts: {}", cuts_, outcome.error().message);
    }
    TRY(start());
    return kCutsInTrial;
  }

 private:
  struct Drop {
    TableId table = 0;
    std::vector<model::TokenRange> ranges;
  };

  Result<> run_until_cut() {
    // The shortest lives end while the store recovers from the last.
    disk_.memory.cut_power_after(dice_.below(dice_.among<std::size_t>({12, 60, 200})));
    if (dice_.one_in(10)) start_fault();
    TRY(start());
    while (!disk_.memory.has_lost_power()) {
      if (dice_.one_in(40)) start_fault();
      const Result<> outcome = take_step();
      if (!outcome && !is_excused(outcome.error())) return outcome;
      if (store_->is_synced()) note_synced();
      if (!outcome && (unfinished_drop_ || dice_.one_in(3))) TRY(end_fault());
    }
    store_.reset();
    clear_faults();
    disk_.memory.restore_power();
    has_just_been_cut_ = true;
    written_ = 0;
    return {};
  }

  void start_fault() {
    if (dice_.one_in(2)) {
      syncs_before_failure_ = dice_.below(8);
    } else {
      disk_.memory.capacity =
          disk_.memory.bytes_held() + dice_.below(dice_.among<std::size_t>({1, 500, 8000}));
    }
  }

  void clear_faults() {
    disk_.memory.capacity = UINT64_MAX;
    syncs_before_failure_ = UINT64_MAX;
    has_failed_sync_ = false;
  }

  bool is_excused(const Error& error) const {
    return error.code != ErrorCode::kInvalid && (has_failed_sync_ || disk_.memory.capacity != UINT64_MAX);
  }

  /// Room is enough after a full disk. A failed sync takes a restart, which finds in the system's cache bytes
  /// that will never reach the disk.
  Result<> end_fault() {
    const bool needs_restart = has_failed_sync_ || unfinished_drop_;
    if (needs_restart) store_.reset();
    clear_faults();
    return needs_restart ? start() : store_->write_log();
  }

  Result<> start() {
    store_.reset();
    const Options options{.limits = random_limits(dice_), .is_threaded = false};
    Result<std::unique_ptr<Store>> opened = Store::open(disk_, workload_.clock(), options);
    if (!opened && is_excused(opened.error())) {
      clear_faults();
      opened = Store::open(disk_, workload_.clock(), options);
    }
    store_ = TRY(std::move(opened));
    store_->start(workload_.retention());

    const std::uint64_t last = TRY(last_batch_in(store_->snapshot()));
    if (last < std::max(synced_, written_))
      return invalid("Batch {} was lost: the last is {}", std::max(synced_, written_), last);
    while (!unsynced_.empty() && number_of(unsynced_.back()) > last) unsynced_.pop_back();
    if (last != last_applied()) return invalid("Batch {} has come from nowhere", last);
    if (std::cmp_less(store_->latest_clock(), last)) return invalid("The clock has gone back");
    if (std::exchange(has_just_been_cut_, false)) move_unsynced_to_model();
    if (unfinished_drop_) {
      clear_faults();
      TRY(finish_drop());
    }
    return compare();
  }

  Result<> compare() {
    std::optional<Model> changed;
    if (!unsynced_.empty() || unfinished_drop_) changed = model_;
    for (const Batch& batch : unsynced_) changed->apply(batch);
    if (unfinished_drop_) changed->drop_partitions(unfinished_drop_->table, unfinished_drop_->ranges);
    Snapshot snapshot = store_->snapshot();
    return Comparison(snapshot, changed ? *changed : model_, dice_, workload_.clock().now_seconds(),
                      workload_.purge_before())
        .compare_all(workload_.shapes());
  }

  Result<> take_step() {
    const std::size_t choice = dice_.below(100);
    if (choice < 55) return write();
    if (choice < 72) {
      TRY(store_->write_log());
      written_ = last_applied();
    } else if (choice < 87) {
      TRY(choice < 83 ? store_->sync() : store_->flush());
      note_synced();
    } else if (choice < 95) {
      workload_.pass_time();
    } else if (choice < 97) {
      return store_->catch_up();
    } else if (choice < 98) {
      const Shape& shape = workload_.shapes()[dice_.below(workload_.shapes().size())];
      unfinished_drop_ = {shape.id, random_ranges(shape, dice_)};
      return finish_drop();
    } else if (choice < 99) {
      workload_.drop_table();
    } else {
      return start();
    }
    return {};
  }

  Result<> write() {
    const Batch batch = workload_.next_batch();
    const Result<> outcome = store_->apply(batch);
    if (outcome || TRY(last_batch_in(store_->snapshot())) == number_of(batch)) unsynced_.push_back(batch);
    return outcome;
  }

  /// One that is cut short may have dropped any of its partitions, so it is made again.
  Result<> finish_drop() {
    const auto& [table, ranges] = *unfinished_drop_;
    TRY(ranges.empty() ? store_->compact(table) : store_->drop_ranges(table, ranges));
    TRY(store_->sync());
    if (disk_.memory.has_lost_power()) return {};
    note_synced();
    model_.drop_partitions(unfinished_drop_->table, unfinished_drop_->ranges);
    unfinished_drop_.reset();
    return {};
  }

  static std::uint64_t number_of(const Batch& batch) { return static_cast<std::uint64_t>(batch.clock); }
  std::uint64_t last_applied() const { return unsynced_.empty() ? synced_ : number_of(unsynced_.back()); }

  void note_synced() {
    if (!disk_.memory.has_lost_power()) move_unsynced_to_model();
  }

  void move_unsynced_to_model() {
    synced_ = last_applied();
    for (const Batch& batch : std::exchange(unsynced_, {})) model_.apply(batch);
  }

  Dice dice_;
  Workload workload_;
  WatchedDisk disk_;
  std::unique_ptr<Store> store_;
  int cuts_ = 0;
  std::uint64_t syncs_before_failure_ = UINT64_MAX;
  bool has_failed_sync_ = false;
  /// Then all that a start finds is on the disk.
  bool has_just_been_cut_ = false;

  /// It has the batches up to `synced_`.
  Model model_;
  std::uint64_t synced_ = 0;
  std::deque<Batch> unsynced_;
  /// The last batch that must outlive the process, unless the power goes.
  std::uint64_t written_ = 0;
  std::optional<Drop> unfinished_drop_;
};

}  // namespace

Result<std::uint64_t> run_power_trial(std::uint64_t seed, Lie lie) {
  return PowerTrial(seed, lie).run();
}

}  // namespace sibila::store::trials
