#include "cluster/receipts.h"

namespace sibila::cluster {
namespace {

Async<wire::Nothing> acknowledge_receipts() {
  co_return wire::Nothing();
}

}  // namespace

void serve_receipts(Context& context, std::function<void(const wire::Receipts&)> take) {
  context.messenger.serve<wire::Receipts>(wire::RECEIPTS, Messenger::Guard::kMember,
                                          [take_own = std::move(take)](const wire::Receipts& receipts) {
                                            take_own(receipts);
                                            return acknowledge_receipts();
                                          });
}

void send_receipts(Context& context, std::span<const Receipt> receipts) {
  const View& view = *context.view;
  std::map<BytesView, wire::Receipts> by_member;
  for (const Receipt& receipt : receipts) {
    const schema::TablePtr table = view.table(receipt.table);
    if (!table) continue;
    for (const Member* replica : view.write_replicas(table->keyspace, receipt.token)) {
      wire::Receipts& message = by_member[replica->id()];
      receipt.is_done ? message.add_done(receipt.id) : message.add_in_hand(receipt.id);
    }
  }
  for (const auto& [id, message] : by_member) {
    const Member& member = *view.find(id);
    if (context.liveness.is_up(member))
      context.messenger.tell({view, member, kCallTimeout}, wire::RECEIPTS, message);
  }
}

}  // namespace sibila::cluster
