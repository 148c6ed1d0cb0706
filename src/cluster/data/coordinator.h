#pragma once

#include "cluster/changes/exchange.h"
#include "cluster/data/batch_log.h"
#include "cluster/data/paxos/proposer.h"

namespace sibila::cluster {

/// Runs a client's reads and writes, as model::Backend describes them, on the replicas.
class Coordinator {
 public:
  Coordinator(Context& context, Writes& writes, BatchLog& batches, Proposer& paxos)
      : context_(context), writes_(writes), batches_(batches), paxos_(paxos) {}

  Async<> read(const model::Read& read, model::RowSink& sink);
  /// It has encoded them when it returns.
  Async<> write(model::Mutations mutations, model::WriteOptions options);
  Async<> update(model::Update& update);
  Async<> merge(replica::Patch patch);
  Async<> read_changes(ChangeRequest request, ChangePage& page) {
    return gather_changes(context_, std::move(request), page);
  }

 private:
  Async<> read_serially(const model::Read& read, model::RowSink& sink);
  Async<> write_encoded(std::vector<Outgoing> writes, model::WriteOptions options);
  Async<> write_one(Outgoing write, model::WriteOptions options);
  Async<> write_at_any(Outgoing write, model::WriteOptions options, const char* type);

  Context& context_;
  Writes& writes_;
  BatchLog& batches_;
  Proposer& paxos_;
};

}  // namespace sibila::cluster
