// For `batch`, each part of an input is a batch with its records. For `log`, an input is the lengths in the
// two marks, of two bytes each, and then the entries, whose checksums are mended.

#include "base/log.h"
#include "disk/memory_file_system.h"
#include "fuzz/targets/stored.h"
#include "store/log/format.h"

namespace sibila::fuzz {
namespace {

constexpr std::uint64_t kFirstLog = 1;

/// Whatever the store has taken must read the same from segments, and after a restart.
void check_kept(disk::FileSystem& disk, std::unique_ptr<store::Store> opened) {
  const std::vector<Bytes> live = require(read_all_tables(opened->snapshot()));
  require(opened->flush());
  for (const auto& [table, usage] : opened->usage().tables) require(opened->compact(table));
  opened.reset();
  opened = require(store::Store::open(disk, system_clock(), small_store_options(false)));
  SIBILA_CHECK(require(read_all_tables(opened->snapshot())) == live);
}

std::unique_ptr<store::Store> new_store(disk::FileSystem& disk) {
  log::set_level(log::Level::kError);
  return require(store::Store::open(disk, system_clock(), small_store_options(true)));
}

void run_batch(BytesView input) {
  disk::MemoryFileSystem disk;
  std::unique_ptr<store::Store> opened = new_store(disk);
  for (const BytesView part : parts_of(input)) {
    store::Batch batch;
    batch.bytes = part;
    if (store::is_well_formed(part)) require(opened->apply(batch));
  }
  check_kept(disk, std::move(opened));
}

std::vector<Bytes> batch_seeds() {
  const std::vector<store::Batch> batches = sample_batches();
  std::vector<Bytes> seeds;
  for (std::size_t i = 1; i < batches.size(); i += 2)
    seeds.push_back(input_of({batches[i - 1].bytes, batches[i].bytes}));
  return seeds;
}

Bytes mended_log(BytesView input) {
  ByteReader in(input);
  Bytes file;
  for (std::size_t mark = 1; mark <= store::kMarks; ++mark) {
    file += store::encode_mark(kFirstLog, in.take_big_endian<std::uint16_t>());
    file.resize(mark * store::kMarkSector);
  }
  while (!in.at_end()) {
    const BytesView rest = in.rest();
    in.take(store::kChecksumSize);
    const BytesView numbers = in.take(store::kEntryHeaderSize - store::kChecksumSize);
    const BytesView batch = in.take(ByteReader(numbers).take_big_endian<std::uint64_t>());
    if (!in.ok()) return file.append(rest);
    append_big_endian(file, store::entry_checksum(numbers, store::checksum(batch)));
    file.append(numbers).append(batch);
  }
  return file;
}

void run_log(BytesView input) {
  disk::MemoryFileSystem empty;
  new_store(empty);
  disk::MemoryFileSystem::Image image = empty.image();
  image.at(store::log_name(kFirstLog)) = mended_log(input);
  disk::MemoryFileSystem disk(0, image);
  store::Options options = small_store_options(false);
  if (const auto opened = store::Store::open(disk, system_clock(), options); !opened) {
    SIBILA_CHECK(opened.error().message.contains(store::log_name(kFirstLog)) && disk.image() == image);
    options.salvages = true;
  }
  check_kept(disk, require(store::Store::open(disk, system_clock(), options)));
}

std::vector<Bytes> log_seeds() {
  const std::vector<store::Batch> batches = sample_batches();
  std::vector<Bytes> seeds;
  for (std::size_t i = 1; i < batches.size(); i += 2) {
    disk::MemoryFileSystem disk;
    const std::unique_ptr<store::Store> opened = new_store(disk);
    Bytes marks;
    for (const store::Batch& batch : {batches[i - 1], batches[i]}) {
      append_big_endian(marks,
                        static_cast<std::uint16_t>(require(disk.list()).at(store::log_name(kFirstLog))));
      require(opened->apply(batch));
      require(opened->sync());
    }
    seeds.push_back(marks + disk.image().at(store::log_name(kFirstLog)).substr(store::kLogHeaderSize));
  }
  return seeds;
}

}  // namespace

const Target kBatch{"batch", Target::Form::kBytes, run_batch, batch_seeds};
const Target kLog{"log", Target::Form::kBytes, run_log, log_seeds};

}  // namespace sibila::fuzz
