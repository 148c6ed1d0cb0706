#pragma once

#include <functional>

#include "cluster/context.h"
#include "cluster/receipt.h"

namespace sibila::cluster {

void serve_receipts(Context& context, std::function<void(const wire::Receipts&)> take);
/// Each goes to the replicas of its rows that are up. One that is lost only costs them the same work again.
void send_receipts(Context& context, std::span<const Receipt> receipts);

}  // namespace sibila::cluster
