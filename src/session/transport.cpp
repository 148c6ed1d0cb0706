#include "session/transport.h"

namespace sibila::session {

protocol::Request to_request(const Exchange& exchange, Descriptions& held) {
  const Statement& statement = exchange.statement;
  if (exchange.prepares) return protocol::Prepare{Access::text(statement)};
  const StatementOptions& how = statement.options;
  protocol::QueryOptions options{.consistency = *how.consistency,
                                 .serial_consistency = *how.serial_consistency,
                                 .values = Access::values(statement),
                                 .page_size = how.page_size};
  if (how.write_time) options.timestamp = how.write_time->time_since_epoch().count();
  if (!how.paging_state.empty()) options.paging_state = how.paging_state;
  if (const Preparation* preparation = Access::preparation(statement)) {
    const protocol::Prepared& described = *held.emplace_back(preparation->described.load());
    options.now = preparation->now;
    return protocol::Execute{described.id, described.columns->id, std::move(options)};
  }
  const std::optional<BatchKind> kind = Access::batch_kind(statement);
  if (!kind) return protocol::Query{Access::text(statement), std::move(options)};
  options.page_size = 0;
  options.paging_state.reset();
  protocol::Batch batch{.kind = static_cast<protocol::Batch::Kind>(*kind), .options = std::move(options)};
  batch.entries.reserve(Access::writes(statement).size());
  for (const Statement& write : Access::writes(statement)) {
    const Preparation* preparation = Access::preparation(write);
    const Bytes& name =
        preparation != nullptr ? held.emplace_back(preparation->described.load())->id : Access::text(write);
    batch.entries.push_back({preparation != nullptr, name, Access::values(write)});
  }
  return batch;
}

const Preparation* unprepared_statement(const Exchange& exchange, const Error& error) {
  if (error.code != ErrorCode::kUnprepared) return nullptr;
  for (const Statement& write : Access::writes(exchange.statement)) {
    const Preparation* preparation = Access::preparation(write);
    if (preparation != nullptr && preparation->described.load()->id == error.details->statement_id)
      return preparation;
  }
  return Access::preparation(exchange.statement);
}

}  // namespace sibila::session
