#include "store/segment/run_writer.h"

#include "store/compaction/policy.h"

namespace sibila::store {

Result<> RunWriter::add_row(const Key& key, const Record& record) {
  TRY(make_room_for(key));
  return segment_->add_row(key, record);
}

Result<> RunWriter::add_deletion(const Fragment& fragment) {
  TRY(make_room_for(fragment.start.key()));
  return segment_->add_deletion(fragment);
}

Result<> RunWriter::add_page(const WholePage& page) {
  StringRoom scratch;
  TRY(make_room_for(page.page().partition(0, scratch)));
  partition_ = page.last_key().with({});
  return segment_->add_page(page);
}

Result<> RunWriter::make_room_for(const Key& key) {
  if (segment_ && same_partition(key, partition_.key())) return {};
  partition_ = key.with({});
  if (segment_ && segment_->size() < segment_size_) return {};
  TRY(end_segment());
  segment_size_ = segment_size_for(Runs{run_}, limits_);
  segment_.emplace(files_, take_number_(), limits_.pages, Codec::kZstd, now_);
  return {};
}

Result<> RunWriter::end_segment() {
  if (segment_) run_->segments.push_back(TRY(segment_->finish()));
  segment_.reset();
  return {};
}

Result<RunPtr> RunWriter::finish() {
  TRY(end_segment());
  if (run_->segments.empty()) return nullptr;
  run_->id = take_number_();
  return std::exchange(run_, std::make_shared<Run>());
}

}  // namespace sibila::store
