#pragma once

#include <set>

#include "cluster/view.h"
#include "replica/writer.h"

namespace sibila::cluster {

/// Tells this node's folder from an older copy of it, which has forgotten writes, promises and increments
/// that the node acknowledged. Each synced write stores a rising number, the mark. Others remember the
/// highest that they have heard, and quote it in their requests.
class Lineage {
 public:
  explicit Lineage(std::uint64_t boot) : boot_(boot) {}

  Result<> load(storage::View& view);

  /// Gives the next mark, which `job` then stores too. Jobs must be queued in the order of their marks.
  std::uint64_t add_mark(replica::Writer::Job& job);
  void note_synced(std::uint64_t mark) { synced_ = std::max(synced_, mark); }

  void stamp(wire::Envelope& outgoing) const;
  /// Of a message from a member. False if its sender has heard of a mark that this folder never had.
  [[nodiscard]] bool note(const wire::Envelope& incoming);
  /// Whether every other member has quoted a mark since the start, so that none knows better.
  bool is_vouched_for(const View& view, BytesView self) const;

  /// A job that stores what has been heard of the members, if that has changed.
  replica::Writer::Job take_news(const View& view);

 private:
  const std::uint64_t boot_;
  std::uint64_t at_start_ = 0;
  std::uint64_t issued_ = 0;
  std::uint64_t synced_ = 0;
  std::map<Bytes, wire::Mark> heard_;
  bool has_news_ = false;
  std::set<Bytes> witnesses_;
};

}  // namespace sibila::cluster
