#include "store/segment/tree_cursor.h"

#include "store/segment/filter.h"

namespace sibila::store {

void TreeCursor::attach(const Segment& segment, const Tree& tree) {
  is_valid = false;
  if (tree_ == &tree) return;
  detach();
  segment_ = &segment;
  tree_ = &tree;
}

void TreeCursor::detach() {
  is_valid = false;
  if (std::exchange(tree_, nullptr) == nullptr) return;
  for (Step& step : path_) step.page.reset();
}

Result<> TreeCursor::load_page(std::size_t level, Block block) {
  Step& step = path_[level];
  if (step.page && step.block.offset == block.offset) return {};
  step.page = TRY(level == tree_->index_levels ? files_->read_root(*segment_, *tree_, *extent_.access)
                                               : files_->read_page(*segment_, block, *extent_.access));
  step.block = block;
  if (level == 0) step.page->prefetch();
  return {};
}

bool TreeCursor::is_in_extent_partition(const Step& step, std::size_t entry) const {
  return step.page->is_partition(step.page->partition_of(entry), extent_.lower.key());
}

Result<bool> TreeCursor::descend_index(const Key& target) {
  if (tree_->entries == 0) return false;
  for (std::size_t level = tree_->index_levels; level > 0; --level) {
    TRY(load_page(level, level == tree_->index_levels ? tree_->root : block_at(level + 1)));
    Step& step = path_[level];
    if (extent_.is_one_partition && !filter_may_hold(step.page->filter(), extent_.partition_hash))
      return false;
    step.entry = step.page->lower_bound(target).entry;
    const bool is_past_all =
        step.entry == step.page->size() ||
        (extent_.is_one_partition && step.entry > 0 && is_in_extent_partition(step, step.entry - 1) &&
         !Child::at(*step.page, step.entry - 1).is_continued);
    if (!is_past_all) continue;
    if (!extent_.backwards) return false;
    --step.entry;
  }
  return true;
}

Result<bool> TreeCursor::may_hold_partition() {
  is_valid = false;
  return descend_index(extent_.lower.key());
}

Result<> TreeCursor::seek(const Key& target) {
  is_valid = false;
  if (!TRY(descend_index(target))) return {};
  TRY(load_page(0, block_at(1)));
  Step& leaf = path_[0];
  const Page::Slot slot = leaf.page->lower_bound(target);
  if (slot.entry == (extent_.backwards ? 0 : leaf.page->size())) return next_page();
  leaf.entry = extent_.backwards ? slot.entry - 1 : slot.entry;
  arrive(extent_.backwards ? leaf.page->partition_of(leaf.entry) : slot.partition);
  return {};
}

void TreeCursor::arrive(std::size_t partition) {
  const Page& page = *path_[0].page;
  partition_ = partition;
  partition_start_ = page.start_of(partition);
  partition_end_ = page.end_of(partition);
  key = page.partition(partition, partition_key_).with(page.suffix(path_[0].entry, suffix_));
  is_valid = !extent_.is_one_partition || same_partition(key, extent_.lower.key());
}

bool TreeCursor::move_at(std::size_t level) {
  Step& step = path_[level];
  if (extent_.backwards ? step.entry == 0 : step.entry + 1 == step.page->size()) return false;
  step.entry += extent_.backwards ? -1 : 1;
  return true;
}

Result<> TreeCursor::enter_child(std::size_t level) {
  TRY(load_page(level - 1, block_at(level)));
  Step& child = path_[level - 1];
  child.entry = extent_.backwards ? child.page->size() - 1 : 0;
  return {};
}

std::size_t TreeCursor::count_before(BytesView limit, std::size_t most) const {
  StringRoom scratch;
  const auto is_before = [&](std::size_t steps) {
    const BytesView suffix = page()->suffix(extent_.backwards ? entry() - steps : entry() + steps, scratch);
    return (compare_bytes(suffix, limit) < 0) != extent_.backwards;
  };
  // Most reads want either all of them or one.
  const std::size_t left = std::min(most, left_in_partition());
  if (left == 0 || is_before(left - 1)) return left;
  return first_not(0, left > 1 && is_before(1) ? left - 1 : 1, is_before);
}

Result<> TreeCursor::next() {
  if (step_within_partition()) return {};
  if (!move_at(0)) return next_page();
  arrive(extent_.backwards ? partition_ - 1 : partition_ + 1);
  return {};
}

Result<> TreeCursor::next_page() {
  is_valid = false;
  // The index tells where a partition ends, so a read of one loads no page beyond it.
  if (extent_.is_one_partition && !extent_.backwards && !child_at(1).is_continued) return {};
  std::size_t level = 1;
  while (!move_at(level)) {
    if (++level > tree_->index_levels) return {};
  }
  if (extent_.is_one_partition && extent_.backwards &&
      !is_in_extent_partition(path_[level], path_[level].entry))
    return {};
  for (; level > 0; --level) TRY(enter_child(level));
  arrive(path_[0].page->partition_of(path_[0].entry));
  return {};
}

Result<> TreeCursor::skip(const Hidden& hidden) {
  const auto is_hidden = [&](std::size_t level) {
    const Summary summary = child_at(level).summary;
    return hidden.covers(summary.latest_write, summary.live_until);
  };
  if (!is_hidden(1)) return {};
  is_valid = false;
  // It climbs when a page is used up, and descends only into a child that may have something to show.
  for (std::size_t level = 1; level > 0;) {
    if (!is_hidden(level)) {
      TRY(enter_child(level--));
      continue;
    }
    while (!move_at(level)) {
      if (++level > tree_->index_levels) return {};
    }
  }
  arrive(path_[0].page->partition_of(path_[0].entry));
  return {};
}

Result<> TreeCursor::load(Record& record) {
  if (!path_[0].page->load(path_[0].entry, extent_.wanted, record, buffers_))
    return files_->report_damage(*segment_, path_[0].block);
  for (const std::size_t index : buffers_.outside) {
    BytesView& value = record.cells[index].value;
    value = record.own(TRY(files_->read_value(*segment_, Block::decode(value), *extent_.access)));
  }
  return {};
}

Result<> TreeCursor::seek_sample(std::uint64_t chance) {
  // Every block lies before the page that refers to it, and after that page's predecessor.
  const std::uint64_t offset = chance % (tree_->root.offset + 1);
  TRY(load_page(tree_->index_levels, tree_->root));
  for (std::size_t level = tree_->index_levels; level > 0; --level) {
    const Page& index = *path_[level].page;
    path_[level].entry = first_not(0, index.size() - 1, [&](std::size_t entry) {
      const Block block = Child::block_at(index, entry);
      return block.offset + block.size <= offset;
    });
    TRY(enter_child(level));
  }
  Step& leaf = path_[0];
  std::vector<std::uint64_t> weights_so_far;
  std::uint64_t total = 0;
  Record record;
  for (std::size_t entry = 0; entry < leaf.page->size(); ++entry) {
    if (!leaf.page->load(entry, nullptr, record, buffers_))
      return files_->report_damage(*segment_, leaf.block);
    total += record.weight();
    for (const std::size_t index : buffers_.outside) total += Block::decode(record.cells[index].value).size;
    weights_so_far.push_back(total);
  }
  const std::uint64_t chosen = std::rotl(chance, 32) % total;
  leaf.entry =
      first_not(0, leaf.page->size() - 1, [&](std::size_t i) { return weights_so_far[i] <= chosen; });
  arrive(leaf.page->partition_of(leaf.entry));
  return {};
}

}  // namespace sibila::store
