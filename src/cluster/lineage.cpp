#include "cluster/lineage.h"

#include "cluster/messenger.h"
#include "replica/metadata.h"

namespace sibila::cluster {

using replica::Section;
using storage::Family;

Result<> Lineage::load(storage::View& view) {
  for (const auto& [id, stored] : TRY(replica::load_section(view, Section::kMark)))
    heard_[id] = TRY(parse<wire::Mark>(stored));
  if (const auto own = heard_.extract("")) at_start_ = issued_ = synced_ = own.mapped().number();
  return {};
}

std::uint64_t Lineage::add_mark(replica::Writer::Job& job) {
  wire::Mark mark;
  mark.set_number(++issued_);
  job = [work = std::move(job), stored = mark.SerializeAsString()](replica::Edit& edit) mutable -> Result<> {
    TRY(work(edit));
    edit.batch.put(Family::kMetadata, section_key(Section::kMark, {}), stored);
    return {};
  };
  return issued_;
}

void Lineage::stamp(wire::Envelope& outgoing) const {
  outgoing.set_from_mark(synced_);
  if (const auto known = heard_.find(outgoing.to()); known != heard_.end() && !outgoing.is_reply())
    *outgoing.mutable_to_mark() = known->second;
}

bool Lineage::note(const wire::Envelope& incoming) {
  if (incoming.to_mark().boot() != boot_ && incoming.to_mark().number() > at_start_) return false;
  if (!incoming.is_reply()) witnesses_.insert(incoming.from());
  wire::Mark& known = heard_[incoming.from()];
  // A run is believed once it has answered, since it checks a request before it answers.
  if (incoming.from_mark() >= known.number() &&
      (incoming.is_reply() || incoming.from_boot() == known.boot())) {
    has_news_ = has_news_ || incoming.from_mark() > known.number();
    known.set_boot(incoming.from_boot());
    known.set_number(incoming.from_mark());
  }
  return true;
}

bool Lineage::is_vouched_for(const View& view, BytesView self) const {
  return std::ranges::all_of(view.voters(), [&](const Member* member) {
    return member->id() == self || witnesses_.contains(member->id());
  });
}

replica::Writer::Job Lineage::take_news(const View& view) {
  if (!std::exchange(has_news_, false)) return nullptr;
  storage::Batch batch;
  for (const auto& [id, mark] : heard_) {
    const Bytes key = section_key(Section::kMark, id);
    view.has_removed(id) ? batch.erase(Family::kMetadata, key)
                         : batch.put(Family::kMetadata, key, mark.SerializeAsString());
  }
  std::erase_if(heard_, [&](const auto& entry) { return view.has_removed(entry.first); });
  return [batch](replica::Edit& edit) { return edit.batch.append(batch), Result<>(); };
}

}  // namespace sibila::cluster
