#include "upgrade/new_store.h"

#include "store/compaction/policy.h"
#include "store/log/log_writer.h"

namespace sibila::upgrade {

Result<> NewStore::add_row(const store::Key& key, const store::Record& record) {
  TRY(make_room_for(key));
  return segment_->add_row(key, record);
}

Result<> NewStore::add_deletion(const store::Fragment& fragment) {
  TRY(make_room_for(fragment.start.key()));
  return segment_->add_deletion(fragment);
}

Result<> NewStore::make_room_for(const store::Key& key) {
  if (segment_ && same_partition(key, partition_.key())) return {};
  partition_ = key.with({});
  if (segment_ && segment_->size() < segment_size_) return {};
  TRY(end_segment());
  segment_size_ = store::segment_size_for(store::Runs{run_}, limits_);
  segment_.emplace(files_, manifest_.next_number++, limits_.pages, store::Codec::kZstd, now_);
  return {};
}

Result<> NewStore::end_segment() {
  if (segment_) run_->segments.push_back(TRY(segment_->finish()));
  segment_.reset();
  return {};
}

Result<> NewStore::end_table(store::TableId table) {
  TRY(end_segment());
  if (run_->segments.empty()) return {};
  run_->id = manifest_.next_number++;
  manifest_.version.tables[table] = std::make_shared<const store::Runs>(store::Runs{run_});
  run_ = std::make_shared<store::Run>();
  return {};
}

Result<> NewStore::finish(Timestamp clock) {
  manifest_.clock = clock;
  manifest_.logs = {TRY(store::create_log_file(files_.disk(), manifest_.next_number++)).number};
  return store::write_manifest(files_.disk(), manifest_);
}

}  // namespace sibila::upgrade
