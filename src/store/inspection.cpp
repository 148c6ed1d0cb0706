#include "store/inspection.h"

#include "store/log/log_reader.h"
#include "store/manifest.h"
#include "store/memtable/memtable.h"
#include "store/merge/run_source.h"
#include "store/segment/filter.h"

namespace sibila::store {
namespace {

void add_part(PartReport& total, const PartReport& part) {
  total.bytes += part.bytes;
  total.encodings.insert(part.encodings.begin(), part.encodings.end());
}

/// Reads and decodes every block of one segment. Beside the checksums, it checks what readers take on trust:
/// that keys ascend, and that index pages, filters and the manifest tell the truth about what lies under
/// them.
class SegmentCheck {
 public:
  SegmentCheck(SegmentFiles& files, const Segment& segment) : files_(files), segment_(segment) {}

  Result<Contents> run() && {
    contents_.rows = TRY(check_tree(segment_.rows));
    contents_.deletions = TRY(check_tree(segment_.deletions));
    // So no byte of the file has gone unread.
    if (contents_.bytes() != segment_.bytes) return damage({});
    return std::move(contents_);
  }

 private:
  Failure damage(Block block) const {
    return fail(ErrorCode::kIo, "{} is damaged at byte {}",
                files_.disk().path_of(segment_name(segment_.number)), block.offset);
  }

  bool is_in_deletions() const { return tree_ == &segment_.deletions; }

  Result<std::uint64_t> check_tree(const Tree& tree) {
    if (tree.entries == 0) return 0;
    tree_ = &tree;
    entries_ = 0;
    TRY(check_page(tree.root, tree.index_levels, {}));
    if (entries_ != tree.entries) return damage(tree.root);
    return entries_;
  }

  /// `filter` is that of the page above. Gives the summary of all that lies under this one.
  Result<Summary> check_page(Block block, std::size_t level, BytesView filter) {
    std::vector<Page::Part> parts;
    const PagePtr page = Page::parse(TRY(files_.read_block(segment_, block, access_)), &parts);
    if (!page) return damage(block);
    ++contents_.pages;
    for (const Page::Part& part : parts) count(part, level);
    return level == 0 ? check_entries(*page, block, filter) : check_children(*page, block, level);
  }

  void count(const Page::Part& part, std::size_t level) {
    if (is_in_deletions() || (level > 0 && part.name != "filters")) {
      contents_.other_parts[is_in_deletions() ? "deletions" : "index pages"].bytes += part.bytes;
      return;
    }
    PartReport& total = part.name.empty() ? contents_.columns[part.column] : contents_.other_parts[part.name];
    total.bytes += part.bytes;
    if (!part.encoding.empty()) total.encodings.insert(part.encoding);
  }

  Key key_at(const Page& page, std::size_t entry) {
    return page.partition(page.partition_of(entry), partition_).with(page.suffix(entry, suffix_));
  }

  Result<Summary> check_children(const Page& index, Block block, std::size_t level) {
    Summary all;
    for (std::size_t entry = 0; entry < index.size(); ++entry) {
      const Child child = Child::at(index, entry);
      const Summary found = TRY(check_page(child.block, level - 1, index.filter()));
      if (key_at(index, entry) != last_.key() || found.latest_write > child.summary.latest_write ||
          found.live_until > child.summary.live_until)
        return damage(block);
      all.add(found);
    }
    return all;
  }

  Result<Summary> check_entries(const Page& page, Block block, BytesView filter) {
    Summary all;
    for (std::size_t entry = 0; entry < page.size(); ++entry, ++entries_) {
      const Key key = key_at(page, entry);
      const bool is_in_place = (entries_ == 0 || last_.key() < key) && segment_.first.key() <= key &&
                               compare_partitions(key, segment_.last.key()) <= 0;
      if (!is_in_place || !filter_may_hold(filter, filter_hash(key.partition)) ||
          !page.load(entry, nullptr, record_, buffers_))
        return damage(block);
      last_ = key;
      for (const std::size_t index : buffers_.outside) TRY(load_large_value(record_.cells[index]));
      if (!is_in_deletions()) {
        all.add({record_.latest().timestamp, record_.live_until()});
      } else if (Fragment fragment; !decode_fragment(key, record_, fragment)) {
        return damage(block);
      }
    }
    return all;
  }

  Result<> load_large_value(Cell& cell) {
    const Block block = Block::decode(cell.value);
    cell.value = record_.own(TRY(files_.read_value(segment_, block, access_)));
    count({.column = cell.column, .encoding = "large values", .bytes = block.size}, 0);
    return {};
  }

  SegmentFiles& files_;
  const Segment& segment_;
  disk::Access access_{.is_worth_caching = false};
  Contents contents_;

  const Tree* tree_ = nullptr;
  /// How many of its entries have been read, and the key of the latest.
  std::uint64_t entries_ = 0;
  Position last_;

  StringRoom partition_;
  StringRoom suffix_;
  Record record_;
  RecordBuffers buffers_;
};

Result<Contents> check_segment(SegmentFiles& files, const disk::FileSystem::Sizes& sizes,
                               const Segment& segment) {
  const std::string name = segment_name(segment.number);
  const auto size = sizes.find(name);
  if (size == sizes.end() || size->second < segment.bytes)
    return fail(ErrorCode::kIo, "{} is {}", files.disk().path_of(name),
                size == sizes.end() ? "missing" : "cut short");
  return SegmentCheck(files, segment).run();
}

}  // namespace

void Contents::add(const Contents& other) {
  rows += other.rows;
  deletions += other.deletions;
  pages += other.pages;
  for (const auto& [id, part] : other.columns) add_part(columns[id], part);
  for (const auto& [name, part] : other.other_parts) add_part(other_parts[name], part);
}

std::uint64_t Contents::bytes() const {
  std::uint64_t total = 0;
  for (const auto& [id, part] : columns) total += part.bytes;
  for (const auto& [name, part] : other_parts) total += part.bytes;
  return total;
}

Result<Inspection> inspect(disk::FileSystem& disk) {
  constexpr std::size_t kCacheBytes = 1 << 20;
  Inspection found{.files = std::make_unique<SegmentFiles>(disk, kCacheBytes)};
  Manifest manifest = TRY(read_manifest(*found.files));
  const disk::FileSystem::Sizes sizes = TRY(disk.list());
  for (const auto& [table, runs] : manifest.version.tables) {
    for (const RunPtr& run : *runs) {
      for (const SegmentPtr& segment : run->segments) {
        const Result<Contents> contents = check_segment(*found.files, sizes, *segment);
        if (!contents) found.damage.push_back(contents.error().message);
        found.segments.push_back({segment_name(segment->number), table, run->id, segment->bytes, !contents,
                                  contents.value_or(Contents())});
      }
    }
  }

  Sequence last = manifest.version.flushed;
  Memtable& memtable = *(manifest.version.active = std::make_shared<Memtable>(last));
  const std::vector<LogContents> logs = TRY(read_log(disk, manifest.logs, last, [&](const LogEntry& entry) {
    if (memtable.add_records(entry.batch, entry.sequence))
      memtable.add_deletions(entry.batch, entry.sequence);
    last = entry.sequence;
  }));
  for (const LogContents& log : logs) {
    if (log.damage) found.damage.push_back(*log.damage);
    found.logs.push_back({log_name(log.number), log.size, log.damage.has_value(), log.entries});
  }
  found.snapshot = {std::make_shared<const Version>(std::move(manifest.version)), last, found.files.get()};
  return found;
}

}  // namespace sibila::store
