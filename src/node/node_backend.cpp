#include "node/node_backend.h"

#include <algorithm>

#include "node/system/catalog.h"
#include "views/keeper.h"

namespace sibila::node {

void NodeBackend::change_schema(model::SchemaEdit edit, Completion<> done) {
  system_.keeper->change_schema(std::move(edit), std::move(done));
}

void NodeBackend::read(const model::Read& read, model::RowSink& sink, Completion<> done) {
  if (is_virtual(read.table)) return read_virtual_table(system_, read, sink, std::move(done));
  if (Result<> admitted = admit(TestControls::Request::kRead, read.consistency); !admitted)
    return done(std::move(admitted));
  system_.usage.note_read(read);
  system_.keeper->read(read, sink, std::move(done));
}

void NodeBackend::write(model::Mutations mutations, model::WriteOptions options, Completion<> done) {
  if (std::ranges::any_of(mutations, [](const model::Mutation& one) { return is_virtual(one.table); })) {
    if (mutations.size() > 1 || mutations.front().rows.size() != 1)
      return done(invalid("An operation cannot be in a batch"));
    return insert_into_virtual_table(system_, mutations.front(), std::move(done));
  }
  if (Result<> admitted = admit(TestControls::Request::kWrite, options.consistency); !admitted)
    return done(std::move(admitted));
  for (const model::Mutation& mutation : mutations) system_.usage.note_write(mutation);
  system_.keeper->write(mutations, options, std::move(done));
}

void NodeBackend::update(model::Update& update, Completion<> done) {
  for (const model::Read& read : update.reads) {
    if (is_virtual(read.table)) return done(invalid("An operation cannot have a condition"));
    system_.usage.note_update(read);
  }
  const auto kind =
      update.serial_consistency ? TestControls::Request::kConditionalWrite : TestControls::Request::kWrite;
  if (Result<> admitted = admit(kind, update.serial_consistency.value_or(update.consistency)); !admitted)
    return done(std::move(admitted));
  system_.keeper->update(update, std::move(done));
}

}  // namespace sibila::node
