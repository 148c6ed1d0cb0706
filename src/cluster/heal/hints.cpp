#include "cluster/heal/hints.h"

#include "cluster/range_horizons.h"

namespace sibila::cluster {
namespace {

constexpr Duration kDeliveryInterval = 500ms;
constexpr std::size_t kHintsAtOnce = 128;
/// About the memory of a hint that is on its way to the disk, besides its own bytes.
constexpr std::size_t kWeightOfJob = 2 << 10;

}  // namespace

Result<> Hints::load() {
  for (const auto& [target, size] : TRY(store_.bytes_by_target())) {
    ++waiting_[target];
    bytes_ += size;
  }
  return {};
}

void Hints::keep(Context& loop, const Member& target, const Bytes& patch, std::uint64_t round) {
  if (!loop.settings.heals || target.status() == Member::GONE) return;
  const Timestamp now = loop.liveness.sane_time();
  wire::DeferredWrite hint;
  hint.set_patch(patch);
  hint.set_round(round);
  hint.set_made_at(now / kMicrosPerSecond);
  const std::size_t size = hint.ByteSizeLong();
  const std::optional<Timestamp> number = reserve(target.id(), size, now);
  if (!number) return;
  loop.runtime.spawn(HintStore::add(loop, target.id(), *number, hint),
                     [this, size, id = target.id()](const Result<>& stored) {
                       if (!stored) release(size);
                       // After a failed sync the hint may be there all the same, so delivery looks anyway.
                       const std::lock_guard lock(mutex_);
                       ++waiting_[id];
                       unstored_weight_ -= size + kWeightOfJob;
                     });
}

std::optional<Timestamp> Hints::reserve(const Bytes& target, std::size_t bytes, Timestamp now) {
  const std::lock_guard lock(mutex_);
  if (bytes_ + bytes > context_.settings.hint_bytes) return std::nullopt;
  if (unstored_weight_ >= context_.settings.memory.largest_message()) return std::nullopt;
  bytes_ += bytes;
  unstored_weight_ += bytes + kWeightOfJob;
  // Now, for a delivery that has awaited the earlier writes; and again once it is stored, for one that has
  // looked too soon.
  ++waiting_[target];
  last_number_ = std::max(now, last_number_ + 1);
  return last_number_;
}

void Hints::release(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  bytes_ -= std::min(bytes_, bytes);
}

std::size_t Hints::bytes() const {
  const std::lock_guard lock(mutex_);
  return bytes_;
}

bool Hints::has_any_for(const Bytes& target) const {
  const std::lock_guard lock(mutex_);
  return waiting_.contains(target);
}

std::map<Bytes, std::size_t> Hints::waiting() const {
  const std::lock_guard lock(mutex_);
  return waiting_;
}

Async<> Hints::run() {
  while (true) {
    co_await context_.runtime.sleep(kDeliveryInterval);
    co_await deliver_all();
  }
}

Async<> Hints::deliver_all() {
  const auto turn = co_await turns_.enter(context_.runtime, "");
  std::vector<Async<>> deliveries;
  for (const auto& [id, count] : waiting()) deliveries.push_back(deliver_to(id, count));
  co_await results_of(context_.runtime, std::move(deliveries));
  co_return {};
}

Async<> Hints::deliver_to(Bytes id, std::size_t count) {
  Bytes last_key;
  for (std::size_t at_once = 1;; at_once = kHintsAtOnce) {
    const std::vector<HintStore::Hint> hints = co_await store_.list(id, last_key, at_once);
    if (hints.empty()) break;
    std::vector<Async<>> deliveries;
    for (const HintStore::Hint& hint : hints) deliveries.push_back(deliver(id, hint.message));
    const std::vector<Result<>> outcomes = co_await results_of(context_.runtime, std::move(deliveries));
    std::vector<Bytes> delivered;
    std::size_t delivered_bytes = 0;
    for (std::size_t i = 0; i < hints.size(); ++i) {
      if (!outcomes[i]) continue;
      delivered.push_back(hints[i].key);
      delivered_bytes += hints[i].message.ByteSizeLong();
    }
    if (!delivered.empty()) co_await store_.erase(std::move(delivered));
    release(delivered_bytes);
    for (const Result<>& outcome : outcomes) co_await outcome;
    last_key = hints.back().key;
  }
  const std::lock_guard lock(mutex_);
  if (waiting_[id] == count) waiting_.erase(id);
  co_return {};
}

Async<> Hints::deliver(Bytes id, wire::DeferredWrite hint) {
  const ViewPtr view = context_.view;
  const replica::Patch patch = co_await replica::decode_patch(hint.patch());
  const Bytes& prefix = patch.begin()->first;
  const schema::TablePtr table = view->table(replica::generation_of(prefix));
  const Member* target = view->find(id);
  // After a round of repair the write is everywhere, and what deleted it may soon be purged.
  if (!table || target == nullptr || target->status() == Member::GONE ||
      hint.round() < last_finished_round(*view, prefix) ||
      hint.made_at() + context_.settings.hint_window.count() < context_.horizons().expired ||
      !includes(view->write_replicas(table->keyspace, replica::token_in(prefix)), id)) {
    co_return {};
  }
  if (!context_.liveness.is_up(*target)) co_return fail(ErrorCode::kConnection, "It is down");
  if (must_sit_out(*view, context_.self, hint.round()))
    co_return fail(kStale, "It waits for the round's end");
  wire::Blob request;
  request.set_data(std::move(*hint.mutable_patch()));
  co_await context_.messenger.call({*view, *target, context_.settings.timeouts.write}, wire::WRITE,
                                   std::move(request));
  co_return {};
}

}  // namespace sibila::cluster
