#include "store/largest_partition.h"

#include <algorithm>

#include "store/segment/segment_files.h"

namespace sibila::store {
namespace {

/// Adds up the pages of each partition. A page counts for the partition of its last key, and so do the large
/// values, which lie before it in the file.
class PartitionSizes {
 public:
  explicit PartitionSizes(Snapshot& snapshot) : snapshot_(snapshot) {}

  Result<> add(const Segment& segment) {
    if (segment.rows.entries == 0) return {};
    end_of_last_page_ = 0;
    if (segment.rows.index_levels == 0) {
      add_page(segment.last.partition, segment.rows.root);
    } else {
      TRY(add_index_page(segment, segment.rows.root, segment.rows.index_levels));
    }
    end_partition();
    return {};
  }

  PartitionSize largest() const {
    const auto found = std::ranges::max_element(sizes_, {}, &Sizes::value_type::second);
    return found != sizes_.end() ? PartitionSize{found->first, found->second} : PartitionSize();
  }

 private:
  using Sizes = std::map<Bytes, std::uint64_t>;
  static constexpr std::size_t kMostKept = 1024;

  Result<> add_index_page(const Segment& segment, Block block, std::size_t level) {
    const PagePtr index = TRY(snapshot_.files->read_page(segment, block, snapshot_.access));
    for (std::size_t entry = 0; entry < index->size(); ++entry) {
      StringRoom room;
      const Block child = Child::block_at(*index, entry);
      if (level > 1) {
        TRY(add_index_page(segment, child, level - 1));
      } else {
        add_page(index->partition(index->partition_of(entry), room).partition, child);
      }
    }
    return {};
  }

  void add_page(BytesView partition, Block page) {
    if (partition != current_.key) end_partition();
    current_.key = partition;
    const std::uint64_t end = std::max(page.offset + page.size, end_of_last_page_);
    current_.bytes += end - std::exchange(end_of_last_page_, end);
  }

  void end_partition() {
    if (current_.bytes > least_kept_) sizes_[current_.key] += current_.bytes;
    current_.bytes = 0;
    while (sizes_.size() > kMostKept) {
      least_kept_ *= 2;
      std::erase_if(sizes_, [this](const auto& size) { return size.second <= least_kept_; });
    }
  }

  Snapshot& snapshot_;
  std::uint64_t end_of_last_page_ = 0;
  PartitionSize current_;
  Sizes sizes_;
  std::uint64_t least_kept_ = 1;
};

}  // namespace

Result<PartitionSize> largest_partition(Snapshot& snapshot, TableId table) {
  PartitionSizes sizes(snapshot);
  for (const RunPtr& run : snapshot.version->runs_of(table)) {
    for (const SegmentPtr& segment : run->segments) TRY(sizes.add(*segment));
  }
  return sizes.largest();
}

}  // namespace sibila::store
