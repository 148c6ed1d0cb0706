#include "views/receipts.h"

namespace sibila::views {

Receipts::InHand::InHand(Receipts& owner, const replica::Note& note)
    : owner_(owner),
      place_(owner.in_hand_.insert(owner.in_hand_.end(),
                                   {note.id, note.table, ring::token_of(note.partition_key)})) {
  owner.send_soon();
}

void Receipts::InHand::mark_done() {
  owner_.done_.emplace_back(*place_).is_done = true;
}

void Receipts::send_soon() {
  constexpr std::chrono::milliseconds kInterval{100};
  if (std::exchange(is_due_, true)) return;
  runtime_.after(kInterval, [this] {
    is_due_ = false;
    std::vector<cluster::Receipt> all = std::exchange(done_, {});
    all.insert(all.end(), in_hand_.begin(), in_hand_.end());
    std::erase_if(all, [](const cluster::Receipt& receipt) { return receipt.id == replica::kUnsharedNote; });
    if (!all.empty()) send_(std::move(all));
    if (!in_hand_.empty()) send_soon();
  });
}

}  // namespace sibila::views
