#include "cluster/lineage.h"

#include "cluster/messenger.h"
#include "replica/sections.h"

namespace sibila::cluster {
namespace {

constexpr store::TableId kMarks = table_of(replica::Section::kMark);

Bytes encode_mark(std::uint64_t boot, std::uint64_t number) {
  wire::Mark mark;
  mark.set_boot(boot);
  mark.set_number(number);
  return mark.SerializeAsString();
}

}  // namespace

Result<> Lineage::load(store::Snapshot& snapshot) {
  for (const auto& [id, stored] : TRY(store::list_entries(snapshot, kMarks))) {
    const wire::Mark mark = TRY(parse<wire::Mark>(stored));
    if (id.empty()) {
      at_start_ = issued_ = synced_ = mark.number();
    } else {
      records_[id].heard = {.boot = mark.boot(), .mark = mark.number()};
    }
  }
  return {};
}

void Lineage::note_synced(std::uint64_t mark) {
  const std::lock_guard lock(mutex_);
  synced_ = std::max(synced_.load(), mark);
}

Result<> Lineage::store_own_mark(replica::Edit& edit) const {
  TRY(edit.lock(kMarks, {}));
  edit.batch.put(kMarks, {}, encode_mark(0, issued_));
  return {};
}

Result<> Lineage::store_others_marks(replica::Edit& edit) const {
  TRY(edit.lock(kMarks, {}));
  const std::lock_guard lock(mutex_);
  for (const auto& [id, record] : records_) {
    if (record.heard.is_removed) {
      edit.batch.erase(kMarks, id);
    } else if (record.heard.mark > 0) {
      edit.batch.put(kMarks, id, encode_mark(record.heard.boot, record.heard.mark));
    }
  }
  return {};
}

bool Lineage::take_news(const View& view) {
  const std::lock_guard lock(mutex_);
  for (auto& [id, record] : records_) record.heard.is_removed = view.has_removed(id);
  return std::exchange(has_news_, false);
}

bool Lineage::vouches(const wire::Envelope& incoming) const {
  // A request that was sent before this run began may be late enough to quote an outdated mark.
  return !incoming.is_reply() && (incoming.to_boot() == boot_ || !is_quarantined_);
}

bool Lineage::is_later(const wire::Envelope& incoming, const Heard& heard) {
  if (incoming.from_boot() == heard.boot) return incoming.from_mark() > heard.mark;
  // A run is believed once it has answered, since it checks a request before it answers.
  return incoming.is_reply() && incoming.from_mark() >= heard.mark;
}

void Lineage::learn(Record& record, const wire::Envelope& incoming) {
  const std::lock_guard lock(mutex_);
  ++record.version;
  Heard& heard = record.heard;
  heard.has_vouched = heard.has_vouched || vouches(incoming);
  if (!is_later(incoming, heard)) return;

  const bool is_new_run = std::exchange(heard.boot, incoming.from_boot()) != incoming.from_boot();
  const bool has_risen = std::exchange(heard.mark, incoming.from_mark()) < incoming.from_mark();
  has_news_ = has_news_ || has_risen;
  if (has_risen && (is_new_run || heard.has_just_started)) ++heard.urgent_count;
  heard.has_just_started = is_new_run;
}

Marks::Copy& Marks::copy_of(const Bytes& id) {
  Copy& copy = copies_[id];
  if (copy.record != nullptr && copy.record->version == copy.version) return copy;
  const std::lock_guard lock(lineage_.mutex_);
  if (copy.record == nullptr) copy.record = &lineage_.records_[id];
  copy.version = copy.record->version;
  copy.heard = copy.record->heard;
  return copy;
}

void Marks::stamp(wire::Envelope& outgoing) {
  outgoing.set_from_mark(lineage_.synced_);
  if (outgoing.is_reply()) return;
  const Lineage::Heard heard = outgoing.to().empty() ? Lineage::Heard() : copy_of(outgoing.to()).heard;
  outgoing.set_to_boot(heard.boot);
  outgoing.mutable_to_mark()->set_boot(heard.boot);
  outgoing.mutable_to_mark()->set_number(heard.mark);
}

Marks::Finding Marks::note(const wire::Envelope& incoming) {
  if (incoming.to_mark().boot() != lineage_.boot_ && incoming.to_mark().number() > lineage_.at_start_)
    return Finding::kOldCopy;
  Copy* known = &copy_of(incoming.from());
  if (Lineage::is_later(incoming, known->heard) ||
      (!known->heard.has_vouched && lineage_.vouches(incoming))) {
    lineage_.learn(*known->record, incoming);
    known = &copy_of(incoming.from());
  }
  const std::uint64_t count = known->heard.urgent_count;
  return std::exchange(known->urgent_found, count) != count ? Finding::kUrgentNews : Finding::kNone;
}

Members Marks::yet_to_vouch(const View& view, BytesView self) {
  Members silent = view.voters();
  erase_if(silent, [&](const Member* member) {
    return member->id() == self || copy_of(member->id()).heard.has_vouched;
  });
  return silent;
}

}  // namespace sibila::cluster
