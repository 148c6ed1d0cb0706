#include "store/segment/segment_files.h"

#include <utility>

#include "base/log.h"
#include "store/checksum.h"

namespace sibila::store {
namespace {

constexpr std::size_t kCacheOverPinned = 16;

struct AdoptedSegment {
  Segment segment;
  PinnedRoot rows;
  PinnedRoot deletions;
};

}  // namespace

std::string segment_name(std::uint64_t number) {
  return fmt::format("{:06}.segment", number);
}

SegmentFiles::SegmentFiles(disk::FileSystem& disk, std::size_t cache_bytes, Naming naming)
    : disk_(disk),
      naming_(naming),
      most_pinned_bytes_(cache_bytes / kCacheOverPinned),
      cache_(cache_bytes - most_pinned_bytes_),
      files_in_shard_(std::max<std::size_t>(disk.open_file_limit() / kShards, 1)) {}

SegmentPtr SegmentFiles::adopt(Segment segment) {
  // The last copy may be a reader's, whose thread must not wait for the disk.
  const auto retire = [this](AdoptedSegment* unused) {
    const std::unique_ptr<AdoptedSegment> owned(unused);
    const std::lock_guard lock(mutex_);
    garbage_.push_back(owned->segment.number);
    damaged_.erase(owned->segment.number);
    for (const PinnedRoot* root : {&owned->rows, &owned->deletions})
      pinned_bytes_ -= root->owner ? root->owner->memory() : 0;
  };
  const std::shared_ptr<AdoptedSegment> adopted(new AdoptedSegment{std::move(segment)}, retire);
  adopted->segment.rows.pinned = &adopted->rows;
  adopted->segment.deletions.pinned = &adopted->deletions;
  return {adopted, &adopted->segment};
}

void SegmentFiles::remove_garbage() {
  std::unique_lock lock(mutex_);
  const std::vector<std::uint64_t> numbers = std::exchange(garbage_, {});
  lock.unlock();
  for (const std::uint64_t number : numbers) {
    OpenFiles& shard = open_files_[number % kShards];
    {
      const std::lock_guard closing(shard.mutex);
      shard.by_number.erase(number);
    }
    // The next start removes what is left.
    if (const Result<> removed = disk_.remove(segment_name(number)); !removed)
      log::warning("{}", removed.error().message);
  }
}

Result<disk::FilePtr> SegmentFiles::open(const Segment& segment, disk::Access& access) {
  const std::uint64_t number = segment.number;
  OpenFiles& shard = open_files_[number % kShards];
  std::unique_lock lock(shard.mutex);
  if (const auto found = shard.by_number.find(number); found != shard.by_number.end()) return found->second;
  lock.unlock();
  if (!access.may_block) return access.refuse();
  disk::FilePtr file = TRY(disk_.open(name_of(segment), disk::FileSystem::Mode::kRead));
  lock.lock();
  if (shard.by_number.size() >= files_in_shard_) shard.by_number.erase(shard.by_number.begin());
  return shard.by_number[number] = std::move(file);
}

Result<Bytes> SegmentFiles::read_bytes(const Segment& segment, Block block, disk::Access& access) {
  const disk::FilePtr file = TRY(open(segment, access));
  Bytes bytes;
  Result<> read;
  bytes.resize_and_overwrite(block.size, [&](char* data, std::size_t /*room*/) {
    read = file->read(block.offset, {data, block.size}, access);
    return read ? block.size : 0;
  });
  TRY(std::move(read));
  return bytes;
}

Result<Bytes> SegmentFiles::read_block(const Segment& segment, Block block, disk::Access& access) {
  if (block.offset > segment.bytes || block.size > segment.bytes - block.offset)
    return report_damage(segment, block);
  Bytes bytes = TRY(read_bytes(segment, block, access));
  if (!without_checksum(bytes, block_seed(segment.number, block.offset)))
    return report_damage(segment, block);
  return bytes;
}

Result<PagePtr> SegmentFiles::read_page(const Segment& segment, Block block, disk::Access& access) {
  const PageCache::Address address{segment.number, block.offset};
  if (PagePtr cached = cache_.find(address)) return cached;
  PagePtr page = Page::parse(TRY(read_block(segment, block, access)));
  if (!page) return report_damage(segment, block);
  if (access.is_worth_caching) cache_.insert(address, page);
  return page;
}

Result<PagePtr> SegmentFiles::read_root(const Segment& segment, const Tree& tree, disk::Access& access) {
  if (tree.pinned == nullptr) return read_page(segment, tree.root, access);
  // It points to the page without owning it.
  if (const Page* pinned = tree.pinned->page.load(std::memory_order_acquire))
    return PagePtr(PagePtr(), pinned);
  PagePtr page = TRY(read_page(segment, tree.root, access));
  const auto fits = [&] { return pinned_bytes_ + page->memory() <= most_pinned_bytes_; };
  if (!access.is_worth_caching || !fits()) return page;
  const std::lock_guard lock(mutex_);
  if (tree.pinned->owner || !fits()) return page;
  pinned_bytes_ += page->memory();
  tree.pinned->owner = page;
  tree.pinned->page.store(page.get(), std::memory_order_release);
  return page;
}

Result<Bytes> SegmentFiles::read_value(const Segment& segment, Block block, disk::Access& access) {
  TRY(access.check_size(block.size));
  const Bytes bytes = TRY(read_block(segment, block, access));
  ByteReader reader(bytes);
  const Compressed compressed = Compressed::take(reader);
  TRY(access.check_size(compressed.size));
  Bytes value;
  if (!reader.ok() || !compressed.expand(value)) return report_damage(segment, block);
  return value;
}

Failure SegmentFiles::report_damage(const Segment& segment, Block block) {
  Failure failure =
      fail(ErrorCode::kIo, "{} is damaged at byte {}", disk_.path_of(name_of(segment)), block.offset);
  const std::lock_guard lock(mutex_);
  if (damaged_.insert(segment.number).second) log::error("{}", failure.error().message);
  return failure;
}

bool SegmentFiles::is_damaged(const Segment& segment) const {
  const std::lock_guard lock(mutex_);
  return damaged_.contains(segment.number);
}

bool SegmentFiles::has_damage() const {
  const std::lock_guard lock(mutex_);
  return !damaged_.empty();
}

void SegmentFiles::forget_damage(const Segment& segment) {
  const std::lock_guard lock(mutex_);
  damaged_.erase(segment.number);
}

}  // namespace sibila::store
