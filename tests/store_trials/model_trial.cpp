#include "disk/memory_file_system.h"
#include "store_trials/comparison.h"
#include "store_trials/trials.h"

namespace sibila::store::trials {
namespace {

class ModelTrial {
 public:
  explicit ModelTrial(std::uint64_t seed) : dice_(seed), workload_(dice_.next()) {}

  Result<std::uint64_t> run(int steps) {
    TRY(open(true));
    for (int step = 0; step < steps; ++step) {
      if (const Result<> outcome = take_step(); !outcome)
        return invalid("Step {}: {}", step, outcome.error().message);
    }
    TRY(compare_all());
    held_.clear();
    TRY(store_->catch_up());
    TRY(compare_all());
    TRY(check_no_segment_is_stray());
    return reads_;
  }

 private:
  /// A snapshot, and all that it must go on showing.
  struct Held {
    Snapshot snapshot;
    Model model;
    std::vector<Shape> shapes;
    Seconds taken_at = 0;
  };

  Result<> open(bool creates) {
    held_.clear();
    store_.reset();
    disk_.most_open_files = dice_.one_in(4) ? 1 : 1000;
    store_ = TRY(Store::open(disk_, workload_.clock(),
                             {.limits = random_limits(dice_), .creates = creates, .is_threaded = false}));
    store_->start(workload_.retention());
    if (std::cmp_not_equal(store_->latest_clock(), workload_.batches())) return invalid("The clock is lost");
    return {};
  }

  Result<> take_step() {
    const std::size_t choice = dice_.below(200);
    if (choice < 90) return write();
    if (choice < 160) return read(store_->snapshot(), model_, workload_.shapes(), now());
    if (choice < 175) return read_held();
    if (choice < 186) workload_.pass_time();
    if (choice >= 186 && choice < 189) hold_snapshot();
    if (choice >= 189 && choice < 194) return store_->flush();
    if (choice >= 194 && choice < 196) TRY(store_->catch_up());
    if (choice == 196) TRY(compact());
    if (choice == 197 && dice_.one_in(3)) workload_.drop_table();
    if (choice == 198) {
      TRY(store_->write_log());
      TRY(open(false));
    }
    return choice >= 194 ? compare_all() : Result<>();
  }

  Seconds now() const { return workload_.clock().now_seconds(); }

  Result<> write() {
    const Batch batch = workload_.next_batch();
    model_.apply(batch);
    return store_->apply(batch);
  }

  Result<> compact() {
    const Shape& shape = workload_.shapes()[dice_.below(workload_.shapes().size())];
    const std::vector<model::TokenRange> dropped = random_ranges(shape, dice_);
    model_.drop_partitions(shape.id, dropped);
    TRY(dropped.empty() ? store_->compact(shape.id) : store_->drop_ranges(shape.id, dropped));
    if (dropped.empty() && store_->usage().tables[shape.id].runs > 1)
      return invalid("compact() left several runs");
    return {};
  }

  void hold_snapshot() {
    if (held_.size() == 3) held_.erase(held_.begin());
    held_.push_back({store_->snapshot(), model_, workload_.shapes(), now()});
  }

  Result<> read_held() {
    if (held_.empty()) return {};
    const Held& held = held_[dice_.below(held_.size())];
    return read(held.snapshot, held.model, held.shapes, dice_.one_in(2) ? held.taken_at : now());
  }

  /// Some readers are ahead of the clock, and must leave nothing behind that misleads the others.
  Result<> read(Snapshot snapshot, const Model& model, std::span<const Shape> shapes, Seconds earliest) {
    ++reads_;
    const Seconds now = earliest + (dice_.one_in(5) ? dice_.between(1, 40) : 0);
    const Shape& shape = shapes[dice_.one_in(2) ? 0 : dice_.below(shapes.size())];
    const std::uint64_t seed = dice_.next();
    const auto compare = [&] {
      Dice dice(seed);
      Comparison comparison(snapshot, model, dice, now, workload_.purge_before());
      return dice.one_in(10) ? comparison.compare_random_entries() : comparison.compare_random_read(shape);
    };
    disk_.is_cold = dice_.one_in(2);
    snapshot.access = {.may_block = !dice_.one_in(3), .is_worth_caching = !dice_.one_in(5)};
    Result<> outcome = compare();
    if (!snapshot.access.would_block) return outcome;
    if (outcome) return invalid("A read went on after the disk had refused it");
    snapshot.access = {};
    return compare();
  }

  Result<> compare_all() {
    Snapshot snapshot = store_->snapshot();
    return Comparison(snapshot, model_, dice_, now(), workload_.purge_before())
        .compare_all(workload_.shapes());
  }

  Result<> check_no_segment_is_stray() const {
    std::size_t in_use = 0;
    for (const auto& [table, usage] : store_->usage().tables) {
      if (!workload_.retention()(table)) return invalid("The dropped table {} is still on disk", table);
      in_use += usage.segments;
    }
    const auto files = std::ranges::count_if(
        TRY(disk_.list()), [](const auto& file) { return file.first.ends_with(".segment"); });
    if (std::cmp_not_equal(files, in_use))
      return invalid("{} segments are on disk, and {} in use", files, in_use);
    return {};
  }

  Dice dice_;
  Workload workload_;
  Model model_;
  disk::MemoryFileSystem disk_;
  std::unique_ptr<Store> store_;
  std::vector<Held> held_;
  std::uint64_t reads_ = 0;
};

}  // namespace

Result<std::uint64_t> run_model_trial(std::uint64_t seed, int steps) {
  return ModelTrial(seed).run(steps);
}

}  // namespace sibila::store::trials
