#pragma once

#include <gmock/gmock.h>

#include "base/log.h"
#include "disk/memory_file_system.h"
#include "library/connect.h"
#include "unit/support/support.h"

namespace sibila {

/// So small that a few statements give flushes and compactions.
inline constexpr store::Limits kSmallLimits{
    .memtable = 64 << 10, .least_segment = 4 << 10, .least_tier = 4 << 10};

/// One run of a node on a disk in memory, with the default durability.
struct FaultyNode {
  explicit FaultyNode(disk::FileSystem& disk, Clock& clock = system_clock()) {
    log::set_level(log::Level::kError);
    node = must(node::Node::open({.disk = &disk, .limits = kSmallLimits}, clock));
    session.emplace(must(library::connect(node, {.consistency = Consistency::kOne})));
  }

  Rows run(const std::string& cql) { return must(session->execute(cql)); }
  /// The message, or nothing if it succeeds.
  std::string refusal_of(const std::string& cql) {
    const Result<Rows> rows = session->execute(cql);
    return rows ? "" : rows.error().message;
  }

  std::shared_ptr<node::Node> node;
  std::optional<Session> session;
};

}  // namespace sibila
