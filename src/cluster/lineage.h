#pragma once

#include <atomic>
#include <set>

#include "cluster/view.h"
#include "replica/writer.h"

namespace sibila::cluster {

/// Tells this node's folder from an older copy of it, which has forgotten writes, promises and increments
/// that the node acknowledged. Each synced write stores a rising number, the mark. Others remember the
/// highest that they have heard, and quote it in their requests. A member vouches for the folder by quoting a
/// mark that it has.
///
/// Three rules keep that true, though jobs finish in any order:
///  - A mark is issued only once the write that it stands for is visible, so it follows that write in the
///  log. A
///    copy that lacks the write therefore has a lower mark.
///  - Whichever job stores a mark stores the latest, and holds its lock meanwhile. So the stored one never
///  falls.
///  - Others hear of a mark only once it is synced.
///
/// A folder that is known to be a copy is in quarantine until every voter has vouched for it, since any one
/// of them may be the only one that knows better. Its mark stands still meanwhile, so no number of restarts
/// makes it look newer.
class Lineage {
 public:
  enum class Finding {
    kNone,
    /// The sender has started again. Unless its mark is stored before the writes that follow, a crash here
    /// could leave this node vouching for a copy from before that start.
    kUrgentNews,
    /// The sender has heard of a mark that this folder never had.
    kOldCopy,
  };

  explicit Lineage(std::uint64_t boot) : boot_(boot) {}

  Result<> load(store::Snapshot& snapshot);

  /// Issues a mark for all that is visible by now.
  std::uint64_t next_mark() { return is_quarantined_ ? issued_.load() : ++issued_; }
  /// For a job, on any thread.
  Result<> store_own_mark(replica::Edit& edit) const;
  void note_synced(std::uint64_t mark) { synced_ = std::max(synced_, mark); }

  void stamp(wire::Envelope& outgoing) const;
  /// Of a message from a member.
  [[nodiscard]] Finding note(const wire::Envelope& incoming);
  /// The other voters that have quoted no mark since the start.
  Members yet_to_vouch(const View& view, BytesView self) const;
  /// Whether every other member has quoted a mark since the start, so that none knows better.
  bool is_vouched_for(const View& view, BytesView self) const;

  bool is_quarantined() const { return is_quarantined_; }
  void set_quarantined(bool is_quarantined) { is_quarantined_ = is_quarantined; }

  /// A job that stores what has been heard of the members, if that has changed. Such jobs must keep their
  /// order.
  replica::Writer::Job take_news(const View& view);

 private:
  const std::uint64_t boot_;
  std::uint64_t at_start_ = 0;
  std::atomic<std::uint64_t> issued_ = 0;
  std::uint64_t synced_ = 0;
  std::map<Bytes, wire::Mark> heard_;
  bool has_news_ = false;
  /// Members whose mark has not risen since their run was first heard of.
  std::set<Bytes> just_started_;
  std::set<Bytes> witnesses_;
  bool is_quarantined_ = false;
};

}  // namespace sibila::cluster
