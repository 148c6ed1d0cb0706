#include "cluster/lineage.h"

#include "cluster/messenger.h"
#include "replica/sections.h"

namespace sibila::cluster {
namespace {

constexpr store::TableId kMarks = table_of(replica::Section::kMark);

}  // namespace

Result<> Lineage::load(store::Snapshot& snapshot) {
  for (const auto& [id, stored] : TRY(store::list_entries(snapshot, kMarks)))
    heard_[id] = TRY(parse<wire::Mark>(stored));
  if (const auto own = heard_.extract("")) at_start_ = issued_ = synced_ = own.mapped().number();
  return {};
}

Result<> Lineage::store_own_mark(replica::Edit& edit) const {
  TRY(edit.lock(kMarks, {}));
  wire::Mark mark;
  mark.set_number(issued_);
  edit.batch.put(kMarks, {}, mark.SerializeAsString());
  return {};
}

void Lineage::stamp(wire::Envelope& outgoing) const {
  outgoing.set_from_mark(synced_);
  if (const auto known = heard_.find(outgoing.to()); known != heard_.end() && !outgoing.is_reply())
    *outgoing.mutable_to_mark() = known->second;
}

Lineage::Finding Lineage::note(const wire::Envelope& incoming) {
  if (incoming.to_mark().boot() != boot_ && incoming.to_mark().number() > at_start_) return Finding::kOldCopy;
  // A request that was sent before this run began may be late enough to quote an outdated mark.
  if (!incoming.is_reply() && (incoming.to_boot() == boot_ || !is_quarantined_))
    witnesses_.insert(incoming.from());
  wire::Mark& known = heard_[incoming.from()];
  const bool is_new_run = incoming.from_boot() != known.boot();
  // A run is believed once it has answered, since it checks a request before it answers.
  if (incoming.from_mark() < known.number() || (is_new_run && !incoming.is_reply())) return Finding::kNone;
  const bool has_risen = incoming.from_mark() > known.number();
  has_news_ = has_news_ || has_risen;
  known.set_boot(incoming.from_boot());
  known.set_number(incoming.from_mark());
  if (is_new_run) just_started_.insert(incoming.from());
  const bool is_urgent = has_risen && (is_new_run || just_started_.erase(incoming.from()) > 0);
  return is_urgent ? Finding::kUrgentNews : Finding::kNone;
}

Members Lineage::yet_to_vouch(const View& view, BytesView self) const {
  Members silent = view.voters();
  erase_if(silent,
           [&](const Member* member) { return member->id() == self || witnesses_.contains(member->id()); });
  return silent;
}

bool Lineage::is_vouched_for(const View& view, BytesView self) const {
  return yet_to_vouch(view, self).empty();
}

replica::Writer::Job Lineage::take_news(const View& view) {
  if (!std::exchange(has_news_, false)) return nullptr;
  store::Batch batch;
  for (const auto& [id, mark] : heard_)
    view.has_removed(id) ? batch.erase(kMarks, id) : batch.put(kMarks, id, mark.SerializeAsString());
  std::erase_if(heard_, [&](const auto& entry) { return view.has_removed(entry.first); });
  return [changes = std::move(batch.bytes)](replica::Edit& edit) -> Result<> {
    edit.batch.bytes.append(changes);
    return {};
  };
}

}  // namespace sibila::cluster
