#pragma once

#include <gmock/gmock.h>

#include "base/log.h"
#include "library/connect.h"
#include "unit/faults/faulty_disk.h"
#include "unit/support/support.h"

namespace sibila {

/// One run of a node on a FaultyDisk, with the default durability.
struct FaultyNode {
  FaultyNode(const TemporaryFolder& folder, std::uint64_t seed,
             std::uint64_t operations_before_cut = UINT64_MAX)
      : disk(folder.path() + "/store", seed) {
    log::set_level(log::Level::kError);
    disk.cut_power_after(operations_before_cut);
    node = must(node::Node::open({.data_folder = folder.path(), .file_environment = disk.environment()}));
    session.emplace(must(library::connect(node, {.consistency = Consistency::kOne})));
  }

  void close() {
    session.reset();
    node.reset();
  }

  Rows run(const std::string& cql) { return must(session->execute(cql)); }
  /// The message, or nothing if it succeeds.
  std::string refusal_of(const std::string& cql) {
    const Result<Rows> rows = session->execute(cql);
    return rows ? "" : rows.error().message;
  }

  FaultyDisk disk;
  std::shared_ptr<node::Node> node;
  std::optional<Session> session;
};

}  // namespace sibila
