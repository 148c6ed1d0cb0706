// For `page` and `manifest`, an input is one without its checksum. For `segment`, it is such a manifest and
// then the file of its segments, in which every checksum is right wherever a block is said to lie.

#include "disk/memory_file_system.h"
#include "fuzz/targets/stored.h"
#include "store/checksum.h"
#include "store/manifest.h"
#include "store_trials/watched_disk.h"

namespace sibila::fuzz {
namespace {

/// A page that expands to more is refused here, since libFuzzer takes a large allocation for a fault.
constexpr std::size_t kLargestPage = 64 << 20;

Bytes with_checksum(BytesView body) {
  Bytes bytes(body);
  store::append_checksum(bytes);
  return bytes;
}

class MendedSegment final : public disk::File {
 public:
  MendedSegment(std::uint64_t number, BytesView bytes) : number_(number), bytes_(bytes) {}

  Result<> read(std::uint64_t offset, std::span<char> into, disk::Access& /*access*/) const override {
    SIBILA_CHECK(offset + into.size() <= bytes_.size());
    if (into.size() < store::kChecksumSize) return store::damaged("block");
    Bytes block(bytes_.substr(offset, into.size() - store::kChecksumSize));
    store::append_checksum(block, 0, store::block_seed(number_, offset));
    std::ranges::copy(block, into.begin());
    return {};
  }
  std::expected<void, disk::WriteError> write(std::uint64_t /*offset*/, BytesView /*bytes*/) override {
    return {};
  }
  Result<> truncate(std::uint64_t /*size*/) override { return {}; }
  Result<> sync() override { return {}; }

 private:
  const std::uint64_t number_;
  const BytesView bytes_;
};

/// Every segment has the same bytes.
class MendingDisk final : public store::trials::WatchedDisk {
 public:
  explicit MendingDisk(BytesView segment) : segment_(segment) {}

  Result<disk::FilePtr> open(const std::string& name, Mode /*mode*/) override {
    return std::make_shared<MendedSegment>(std::stoull(name), segment_);
  }

 private:
  const BytesView segment_;
};

struct SampleSegment {
  Bytes manifest;
  Bytes file;
  std::vector<Bytes> pages;
};

void add_pages(const Bytes& file, store::Block block, std::size_t level, std::vector<Bytes>& pages) {
  pages.push_back(file.substr(block.offset, block.size - store::kChecksumSize));
  const store::PagePtr page = store::Page::parse(file.substr(block.offset, block.size));
  for (std::size_t entry = 0; level > 0 && entry < page->size(); ++entry)
    add_pages(file, store::Child::at(*page, entry).block, level - 1, pages);
}

/// Each has a manifest of its own.
std::vector<SampleSegment> sample_segments() {
  disk::MemoryFileSystem disk;
  const std::unique_ptr<store::Store> opened =
      require(store::Store::open(disk, system_clock(), small_store_options(true)));
  for (int count = 0; const store::Batch& batch : sample_batches()) {
    require(opened->apply(batch));
    if (++count % 6 == 0) require(opened->flush());
  }
  std::vector<SampleSegment> samples;
  const store::VersionPtr version = opened->snapshot().version;
  for (const auto& [table, runs] : version->tables) {
    for (const store::RunPtr& run : *runs) {
      const store::Segment& segment = *run->segments.front();
      store::Manifest manifest{.next_number = segment.number + 1, .logs = {1}};
      manifest.version.tables[table] = std::make_shared<const store::Runs>(store::Runs{run});
      SampleSegment sample{Bytes(*store::without_checksum(store::encode_manifest(manifest))),
                           disk.image().at(store::segment_name(segment.number))};
      for (const store::Tree& tree : {segment.rows, segment.deletions}) {
        if (tree.entries != 0) add_pages(sample.file, tree.root, tree.index_levels, sample.pages);
      }
      samples.push_back(std::move(sample));
    }
  }
  return samples;
}

void run_page(BytesView input) {
  const store::PagePtr page = store::Page::parse(with_checksum(input));
  if (!page || page->memory() > kLargestPage) return;
  store::StringRoom partition;
  store::StringRoom suffix;
  store::Record record;
  store::RecordBuffers buffers;
  Bytes encoded;
  for (std::size_t entry = 0; entry < page->size(); ++entry) {
    const store::Key key =
        page->partition(page->partition_of(entry), partition).with(page->suffix(entry, suffix));
    SIBILA_CHECK(page->lower_bound(key).entry <= page->size());
    if (!page->load(entry, nullptr, record, buffers)) continue;
    // What it gives is a record like any other.
    store::encode_record(record, encoded);
    require(store::decode_record(encoded, record));
  }
}

std::vector<Bytes> page_seeds() {
  std::vector<Bytes> seeds;
  for (const SampleSegment& sample : sample_segments())
    seeds.insert(seeds.end(), sample.pages.begin(), sample.pages.end());
  return seeds;
}

void run_segment(BytesView input) {
  const std::vector<BytesView> parts = parts_of(input);
  MendingDisk disk(parts.back());
  store::SegmentFiles files(disk, 0);
  const std::optional<store::Manifest> manifest = store::decode_manifest(with_checksum(parts.front()), files);
  if (!manifest) return;
  // A start refuses a file that is shorter than the manifest says.
  for (const auto& [table, runs] : manifest->version.tables) {
    for (const store::RunPtr& run : *runs) {
      if (std::ranges::max(run->segments, {}, &store::Segment::bytes)->bytes > parts.back().size()) return;
    }
  }
  const auto read = read_all_tables({std::make_shared<const store::Version>(manifest->version), 0, &files});
  SIBILA_CHECK(read || read.error().message.contains("damaged"));
}

std::vector<Bytes> segment_seeds() {
  std::vector<Bytes> seeds;
  for (const SampleSegment& sample : sample_segments())
    seeds.push_back(input_of({sample.manifest, sample.file}));
  return seeds;
}

void run_manifest(BytesView input) {
  disk::MemoryFileSystem disk;
  store::SegmentFiles files(disk, 0);
  const std::optional<store::Manifest> manifest = store::decode_manifest(with_checksum(input), files);
  if (!manifest) return;
  const Bytes encoded = store::encode_manifest(*manifest);
  SIBILA_CHECK(store::encode_manifest(store::decode_manifest(encoded, files).value()) == encoded);
}

std::vector<Bytes> manifest_seeds() {
  std::vector<Bytes> seeds;
  for (const SampleSegment& sample : sample_segments()) seeds.push_back(sample.manifest);
  return seeds;
}

}  // namespace

const Target kPage{"page", Target::Form::kBytes, run_page, page_seeds};
const Target kSegment{"segment", Target::Form::kBytes, run_segment, segment_seeds};
const Target kManifest{"manifest", Target::Form::kBytes, run_manifest, manifest_seeds};

}  // namespace sibila::fuzz
