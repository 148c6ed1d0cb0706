#include "simulation/disk.h"

namespace sibila::simulation {

Disk::Disk(std::uint64_t seed, const disk::MemoryFileSystem::Image& image)
    : seed_(seed), files_(std::make_unique<disk::MemoryFileSystem>(seed, image)) {}

void Disk::power_cycle() {
  if (rolls_back_to_) {
    files_ = std::make_unique<disk::MemoryFileSystem>(seed_, *rolls_back_to_);
  } else {
    files_->restore_power();
  }
}

store::Limits small_limits(Random& random) {
  const auto among = [&](std::initializer_list<std::size_t> choices) {
    return choices.begin()[random.next() % choices.size()];
  };
  return {.memtable = among({16 << 10, 32 << 10, 64 << 10, 256 << 10}),
          .cache = among({256 << 10, 4 << 20}),
          .least_segment = among({2 << 10, 64 << 10}),
          .least_tier = among({1 << 10, 16 << 10}),
          .pages = {.entries = among({8, 64, 512}), .children = among({4, 128})}};
}

}  // namespace sibila::simulation
