#include "cluster/hints/hints.h"

namespace sibila::cluster {
namespace {

using replica::Section;
using replica::Writer;
using storage::Family;

constexpr Duration kDeliveryInterval = 500ms;
constexpr std::size_t kHintsAtOnce = 128;

}  // namespace

Result<> Hints::load() {
  const auto view = context_.replica.storage().latest();
  const auto cursor = view->cursor(Family::kMetadata, storage::Reach::kBulk);
  const replica::KeyRange all = section_keys(Section::kHint);
  for (cursor->seek(all.lower, all.upper); cursor->valid(); cursor->next()) {
    ++waiting_[Bytes(cursor->key().substr(1, context_.self.size()))];
    bytes_ += cursor->value().size();
  }
  return cursor->status();
}

void Hints::keep(const Member& target, const Bytes& patch, std::uint64_t round) {
  if (!context_.settings.heals || target.status() == Member::GONE ||
      bytes_ + patch.size() > context_.settings.hint_bytes)
    return;
  const Timestamp now = context_.liveness.sane_time();
  last_number_ = std::max(now, last_number_ + 1);
  wire::Parcel parcel;
  parcel.set_patch(patch);
  parcel.set_round(round);
  parcel.set_made_at(now / kMicrosPerSecond);
  const std::size_t size = parcel.ByteSizeLong();
  bytes_ += size;
  auto job = [key = section_key(Section::kHint, target.id() + big_endian(last_number_)),
              value = parcel.SerializeAsString()](replica::Edit& edit) {
    return edit.batch.put(Family::kMetadata, key, value), Result<>();
  };
  context_.runtime.spawn(context_.write(std::move(job), Writer::Durability::kAsConfigured),
                         [this, size, id = target.id()](const Result<>& stored) {
                           // After a failed sync the hint may be there all the same, so delivery looks
                           // anyway.
                           ++waiting_[id];
                           if (!stored) release(size);
                         });
}

void Hints::release(std::size_t bytes) {
  bytes_ -= std::min(bytes_, bytes);
}

Async<> Hints::run() {
  while (true) {
    co_await context_.runtime.sleep(kDeliveryInterval);
    co_await deliver_all();
  }
}

Async<> Hints::deliver_all() {
  const auto turn = co_await turns_.enter("");
  std::vector<Async<>> deliveries;
  for (const auto& [id, count] : waiting_) deliveries.push_back(deliver_to(id));
  co_await results_of(context_.runtime, std::move(deliveries));
  co_return {};
}

Async<> Hints::deliver_to(Bytes id) {
  const std::size_t waiting_before = waiting_[id];
  replica::KeyRange rest = section_keys(Section::kHint, id);
  for (std::size_t at_once = 1;; at_once = kHintsAtOnce) {
    const auto entries = co_await load_entries(context_, rest, at_once);
    if (entries.empty()) break;
    std::vector<Async<>> deliveries;
    for (const auto& [key, stored] : entries) deliveries.push_back(deliver(id, stored));
    const std::vector<Result<>> outcomes = co_await results_of(context_.runtime, std::move(deliveries));
    storage::Batch erasures;
    std::size_t erased_bytes = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (!outcomes[i]) continue;
      erasures.erase(Family::kMetadata, entries[i].first);
      erased_bytes += entries[i].second.size();
    }
    if (!erasures.empty())
      co_await context_.write([&](replica::Edit& edit) { return edit.batch.append(erasures), Result<>(); },
                              Writer::Durability::kNone);
    release(erased_bytes);
    for (const Result<>& outcome : outcomes) co_await outcome;
    rest.lower = entries.back().first + '\0';
  }
  if (waiting_[id] == waiting_before) waiting_.erase(id);
  co_return {};
}

Async<> Hints::deliver(Bytes id, Bytes stored) {
  const ViewPtr view = context_.view;
  wire::Parcel parcel = co_await parse<wire::Parcel>(stored);
  const replica::Patch patch = co_await replica::decode_patch(parcel.patch());
  const Bytes& prefix = patch.begin()->first;
  const schema::TablePtr table = view->table(replica::generation_of(prefix));
  const Member* target = view->find(id);
  // After a whole round of repair the write is everywhere, and what deleted it may soon be purged.
  if (!table || target == nullptr || target->status() == Member::GONE ||
      parcel.round() < view->state.whole_round().number() ||
      parcel.made_at() + context_.settings.hint_window.count() < context_.horizons().expired ||
      !includes(view->write_replicas(table->keyspace, replica::token_in(prefix)), id)) {
    co_return {};
  }
  if (!context_.liveness.is_up(*target)) co_return fail(ErrorCode::kConnection, "It is down");
  wire::Blob request;
  request.set_data(std::move(*parcel.mutable_patch()));
  co_await context_.messenger.call({*view, *target, context_.settings.timeouts.write}, wire::WRITE,
                                   std::move(request));
  co_return {};
}

}  // namespace sibila::cluster
