#include "storage/cached_view.h"

namespace sibila::storage {
namespace {

class CachedView final : public View {
 public:
  CachedView(std::unique_ptr<View> snapshot, RunCache& cache, RunCache::Epoch epoch)
      : snapshot_(std::move(snapshot)), cache_(cache), epoch_(epoch) {}

  Result<bool> get(Family family, BytesView key, Bytes& value) override {
    if (family != Family::kLive || key.size() < kPrefixSize) return below(may_block).get(family, key, value);
    const RunPtr run = run_for(key);
    if (!run || key >= run->end()) {
      note_miss(key, run.get(), may_block);
      return below(may_block).get(family, key, value);
    }
    const std::size_t index = run->rank(key);
    if (index == run->size() || !key.starts_with(run->stem()) ||
        key.substr(run->stem().size()) != run->ending(index))
      return false;
    value = run->value(index);
    return true;
  }

  std::unique_ptr<Cursor> cursor(Family family, Reach reach) override;

  RunPtr run_for(BytesView key) { return cache_.find(key.substr(0, kPrefixSize), epoch_); }
  void note_miss(BytesView key, const Run* known, bool blocks) {
    cache_.note_miss(key.substr(0, kPrefixSize), known, below(blocks), epoch_);
  }
  View& below(bool blocks) {
    snapshot_->may_block = blocks;
    return *snapshot_;
  }

 private:
  std::unique_ptr<View> snapshot_;
  RunCache& cache_;
  const RunCache::Epoch epoch_;
};

/// Walks a run, and goes on in the snapshot where that ends too soon.
class CachedCursor final : public Cursor {
 public:
  explicit CachedCursor(CachedView& view) : view_(view), may_block_(view.may_block) {}

  void seek(BytesView lower, BytesView upper) override {
    run_ = view_.run_for(lower);
    if (!run_ || lower >= run_->end()) return leave_run(lower).seek(lower, upper);
    enter_run(lower, upper);
    upper_.assign(upper > run_->end() ? upper : BytesView());
    move_to(first_);
  }

  void seek_last(BytesView lower, BytesView upper) override {
    run_ = view_.run_for(lower);
    if (!run_ || upper > run_->end()) return leave_run(lower).seek_last(lower, upper);
    enter_run(lower, upper);
    upper_.clear();
    move_to(last_ - 1);
  }

  void next() override {
    if (run_) return move_to(at_ + 1);
    if (++steps_outside_ % RunCache::kKeysForAMiss == 0)
      view_.note_miss(key(), view_.run_for(key()).get(), may_block_);
    rest_->next();
  }
  void previous() override { run_ ? move_to(at_ - 1) : rest_->previous(); }

  bool valid() const override { return run_ ? at_ >= first_ && at_ < last_ : rest_ && rest_->valid(); }
  Result<> status() const override { return run_ || !rest_ ? Result<>() : rest_->status(); }
  BytesView key() const override { return run_ ? BytesView(key_) : rest_->key(); }
  BytesView value() const override { return run_ ? run_->value(at_) : rest_->value(); }

 private:
  void enter_run(BytesView lower, BytesView upper) {
    first_ = run_->rank(lower);
    last_ = run_->rank(upper);
    key_.reserve(2 * run_->stem().size());
    key_.assign(run_->stem());
  }

  /// An index below zero wraps around, and so is past the last.
  void move_to(std::size_t index) {
    at_ = index;
    if (valid()) {
      const BytesView ending = run_->ending(at_);
      const std::size_t stem = run_->stem().size();
      if (key_.size() != stem + ending.size()) key_.resize(stem + ending.size());
      copy_bytes(&key_[stem], ending);
    } else if (!upper_.empty()) {
      const Bytes lower(run_->end());
      leave_run(lower).seek(lower, upper_);
    }
  }

  Cursor& leave_run(BytesView key) {
    view_.note_miss(key, std::exchange(run_, nullptr).get(), may_block_);
    if (!rest_) rest_ = view_.below(may_block_).cursor(Family::kLive, Reach::kPrefix);
    return *rest_;
  }

  CachedView& view_;
  const bool may_block_;
  /// While it is in one: at which of the keys in [first_, last_).
  RunPtr run_;
  std::size_t first_ = 0;
  std::size_t last_ = 0;
  std::size_t at_ = 0;
  Bytes key_;
  Bytes upper_;  ///< Empty unless the range goes on past the run.
  std::unique_ptr<Cursor> rest_;
  std::size_t steps_outside_ = 0;
};

std::unique_ptr<Cursor> CachedView::cursor(Family family, Reach reach) {
  if (family == Family::kLive && reach == Reach::kPrefix) return std::make_unique<CachedCursor>(*this);
  return below(may_block).cursor(family, reach);
}

}  // namespace

std::unique_ptr<View> cached_view(std::unique_ptr<View> snapshot, RunCache& cache, RunCache::Epoch epoch) {
  return std::make_unique<CachedView>(std::move(snapshot), cache, epoch);
}

}  // namespace sibila::storage
