#include "store/damage/damage.h"

#include "base/crc32.h"
#include "store/merge/run_source.h"

namespace sibila::store {
namespace {

constexpr std::uint64_t kBytesCheckedAtOnce = 1 << 20;

class DamageSearch {
 public:
  DamageSearch(SegmentFiles& files, const Segment& segment) : files_(files), segment_(segment) {}

  Result<model::TokenRanges> run() && {
    // Once the file is open, a read that fails is of a bad sector.
    TRY(files_.open(segment_, access_));
    for (const Tree& tree : {segment_.rows, segment_.deletions}) {
      if (tree.entries != 0)
        search(tree.root, tree.index_levels, {segment_.first.token, segment_.last.token});
    }
    if (found_.empty()) files_.forget_damage(segment_);
    return model::union_of(std::move(found_));
  }

 private:
  void note(Block block, model::TokenRange tokens) {
    static_cast<void>(files_.report_damage(segment_, block));
    found_.push_back(tokens);
  }

  /// `tokens` are those that the page stands for.
  void search(Block block, std::size_t level, model::TokenRange tokens) {
    const PagePtr page = Page::parse(files_.read_block(segment_, block, access_).value_or(""));
    if (!page) return note(block, tokens);
    if (level == 0) return are_entries_sound(*page) ? void() : note(block, tokens);
    StringRoom scratch;
    for (std::size_t entry = 0; entry < page->size(); ++entry) {
      const ring::Token last = page->partition(page->partition_of(entry), scratch).token;
      search(Child::block_at(*page, entry), level - 1, {std::exchange(tokens.first, last), last});
    }
  }

  bool are_entries_sound(const Page& page) {
    for (std::size_t entry = 0; entry < page.size(); ++entry) {
      if (!page.load(entry, nullptr, record_, buffers_)) return false;
      for (const std::size_t index : buffers_.outside) {
        if (!files_.read_value(segment_, Block::decode(record_.cells[index].value), access_)) return false;
      }
    }
    return true;
  }

  SegmentFiles& files_;
  const Segment& segment_;
  disk::Access access_{.is_worth_caching = false};
  model::TokenRanges found_;
  Record record_;
  RecordBuffers buffers_;
};

/// Partition by partition, since a writer takes them in order.
Result<> copy_tokens(TreeCursor& rows, TreeCursor& deletions, model::TokenRange tokens,
                     SegmentWriter& writer) {
  TRY(rows.seek({tokens.first}));
  TRY(deletions.seek({tokens.first}));
  const auto has_more = [&](const TreeCursor& tree) {
    return tree.is_valid && tree.key.token <= tokens.last;
  };
  Record record;
  Fragment fragment;
  while (has_more(rows) || has_more(deletions)) {
    const bool is_of_row = has_more(rows) && (!has_more(deletions) || rows.key <= deletions.key);
    TreeCursor& next = is_of_row ? rows : deletions;
    TRY(next.load(record));
    if (!is_of_row) TRY(decode_fragment(next.key, record, fragment));
    TRY(is_of_row ? writer.add_row(next.key, record) : writer.add_deletion(fragment));
    TRY(next.next());
  }
  return {};
}

}  // namespace

Result<bool> is_intact(SegmentFiles& files, const Segment& segment) {
  disk::Access access;
  std::uint32_t crc = 0;
  for (std::uint64_t offset = 0; offset < segment.bytes; offset += kBytesCheckedAtOnce) {
    const Block part{offset, std::min(kBytesCheckedAtOnce, segment.bytes - offset)};
    crc = crc32_of(TRY(files.read_bytes(segment, part, access)), crc);
  }
  return crc == segment.crc;
}

Result<model::TokenRanges> find_damage(SegmentFiles& files, const Segment& segment) {
  return DamageSearch(files, segment).run();
}

Result<> salvage(SegmentFiles& files, const Segment& segment, std::span<const model::TokenRange> left_out,
                 SegmentWriter& writer) {
  disk::Access access{.is_worth_caching = false};
  const Extent whole{.access = &access};
  TreeCursor rows(files, whole);
  TreeCursor deletions(files, whole);
  rows.attach(segment, segment.rows);
  deletions.attach(segment, segment.deletions);
  for (const model::TokenRange& kept : model::without({segment.first.token, segment.last.token}, left_out))
    TRY(copy_tokens(rows, deletions, kept, writer));
  return {};
}

}  // namespace sibila::store
