#include <ranges>

#include "store_trials/comparison.h"
#include "store_trials/trials.h"
#include "store_trials/watched_disk.h"

namespace sibila::store::trials {
namespace {

using Image = disk::MemoryFileSystem::Image;

class DamageTrial {
 public:
  explicit DamageTrial(std::uint64_t seed)
      : dice_(seed), workload_(dice_.next()), limits_(random_limits(dice_)) {}

  Result<std::uint64_t> run(int harms) {
    TRY(fill());
    for (int i = 0; i < harms; ++i) {
      const std::string name = choose_file();
      Image harmed = sound_;
      const std::string harm = do_harm(harmed, name);
      if (const Result<> outcome = check(harmed, name); !outcome)
        return invalid("With {} {}: {}", name, harm, outcome.error().message);
    }
    return harms;
  }

 private:
  Result<std::unique_ptr<Store>> open(disk::FileSystem& disk, Options options = {}) {
    options.limits = limits_;
    options.is_threaded = false;
    return Store::open(disk, workload_.clock(), options);
  }

  Result<> write_some(Store& store) {
    for (std::size_t left = 1 + dice_.below(12); left > 0; --left) {
      TRY(store.apply(batches_.emplace_back(workload_.next_batch())));
      model_.apply(batches_.back());
      if (dice_.one_in(3)) TRY(store.sync());
    }
    return store.sync();
  }

  /// Leaves a few runs, and batches in one file of the log or in two.
  Result<> fill() {
    WatchedDisk disk;
    const std::unique_ptr<Store> store = TRY(open(disk, {.creates = true}));
    for (int flush = 0; flush < 3; ++flush) {
      TRY(write_some(*store));
      TRY(store->flush());
      workload_.pass_time();
    }
    TRY(write_some(*store));
    if (dice_.one_in(2)) {
      disk.watcher = [&](WatchedDisk::Operation /*operation*/, const std::string& name) {
        disk.memory.fails_syncs = name.ends_with(".segment");
      };
      if (store->flush()) return invalid("A flush succeeded without a sync");
      TRY(write_some(*store));
    }
    sound_ = disk.memory.image();
    return {};
  }

  std::string choose_file() {
    const char* kind = dice_.among({".segment", ".segment", ".segment", ".log", ".log", "manifest"});
    std::vector<std::string> names;
    for (const auto& [name, bytes] : sound_) {
      if (name.ends_with(kind)) names.push_back(name);
    }
    return names[dice_.below(names.size())];
  }

  std::string do_harm(Image& image, const std::string& name) {
    constexpr std::size_t kSector = 512;
    Bytes& bytes = image.at(name);
    // The ends of a file have its headers, its roots and its last batch.
    const std::size_t depth =
        dice_.below(std::min(bytes.size(), dice_.among<std::size_t>({16, 600, SIZE_MAX, SIZE_MAX})));
    const std::size_t at = dice_.one_in(2) ? depth : bytes.size() - 1 - depth;
    switch (dice_.below(10)) {
      case 0: image.erase(name); return "removed";
      case 1: bytes.resize(at); return fmt::format("cut at byte {}", at);
      case 2:
      case 3:
        std::ranges::fill(std::span(bytes).subspan(at - at % kSector) | std::views::take(kSector), '\0');
        return fmt::format("zeroed around byte {}", at);
      default:
        bytes[at] = static_cast<char>(bytes[at] ^ 1 << dice_.below(8));
        return fmt::format("flipped in byte {}", at);
    }
  }

  Result<> compare(Store& store, const Model& model) {
    Snapshot snapshot = store.snapshot();
    Comparison comparison(snapshot, model, dice_, workload_.clock().now_seconds(), workload_.purge_before());
    for (const Shape& shape : workload_.shapes()) TRY(comparison.compare_random_read(shape));
    return comparison.compare_all(workload_.shapes());
  }

  Result<> check(const Image& harmed, const std::string& name) {
    disk::MemoryFileSystem disk(0, harmed);
    const auto unless_named = [&](const Result<>& outcome) {
      return outcome || outcome.error().message.contains(disk.path_of(name)) ? Result<>() : outcome;
    };
    Result<std::unique_ptr<Store>> opened = open(disk);
    if (!opened) {
      TRY(unless_named(Failure(opened.error())));
      if (disk.image() != harmed) return invalid("A refused start has changed the files");
      return name.ends_with(".log") ? check_salvage(disk) : Result<>();
    }
    Store& store = **opened;
    if (!name.ends_with(".segment")) return compare(store, model_);
    TRY(unless_named(compare(store, model_)));

    // Compactions must not make it worse: with a sound copy of the file, all is there again.
    store.start(workload_.retention());
    TRY(unless_named(store.catch_up()));
    for (const Shape& shape : workload_.shapes()) TRY(unless_named(store.compact(shape.id)));
    opened->reset();
    Image mended = disk.image();
    if (mended.contains(name)) mended[name] = sound_.at(name);
    disk::MemoryFileSystem mended_disk(0, mended);
    return compare(*TRY(open(mended_disk)), model_);
  }

  /// It keeps the batches up to some one, and the next start needs no salvage.
  Result<> check_salvage(disk::MemoryFileSystem& disk) {
    const std::uint64_t last = TRY(last_batch_in(TRY(open(disk, {.salvages = true}))->snapshot()));
    Model prefix;
    for (const Batch& batch : std::span(batches_).first(last)) prefix.apply(batch);
    disk.restore_power();
    return compare(*TRY(open(disk)), prefix);
  }

  Dice dice_;
  Workload workload_;
  const Limits limits_;
  std::vector<Batch> batches_;
  Model model_;
  Image sound_;
};

}  // namespace

Result<std::uint64_t> run_damage_trial(std::uint64_t seed, int harms) {
  return DamageTrial(seed).run(harms);
}

}  // namespace sibila::store::trials
