#pragma once

#include <atomic>
#include <mutex>

#include <boost/unordered/unordered_flat_map.hpp>

#include "cluster/view.h"
#include "replica/writer.h"

namespace sibila::cluster {

/// Tells this node's folder from an older copy of it, which has forgotten writes, promises and increments
/// that the node acknowledged. Each synced write is followed by a rising number, the mark. Others remember
/// the highest that they have heard, and quote it in their requests. A member vouches for the folder by
/// quoting a mark that it has.
///
/// Three rules keep that true, though jobs finish in any order and on any loop:
///  - A mark is issued only once the writes that it stands for are visible, so it follows them in the log. A
///    copy that lacks one of them therefore has a lower mark.
///  - Whichever job stores a mark stores the latest, and holds its lock meanwhile. So no stored one ever
///  falls.
///  - Others hear of a mark only once it is synced.
///
/// A folder that is known to be a copy is in quarantine until every voter has vouched for it, since any one
/// of them may be the only one that knows better. Its mark stands still meanwhile, so no number of restarts
/// makes it look newer.
///
/// Safe to share between threads. Messages go through a loop's own Marks.
class Lineage {
 public:
  explicit Lineage(std::uint64_t boot) : boot_(boot) {}

  /// Before any loop uses it.
  Result<> load(store::Snapshot& snapshot);

  /// Issues a mark for all that is visible by now.
  std::uint64_t next_mark() { return is_quarantined_ ? issued_.load() : ++issued_; }
  void note_synced(std::uint64_t mark);

  /// These two are for jobs.
  Result<> store_own_mark(replica::Edit& edit) const;
  Result<> store_others_marks(replica::Edit& edit) const;
  /// Whether the others' marks have changed since the last call. Those of removed members are to be erased.
  bool take_news(const View& view);

  bool is_quarantined() const { return is_quarantined_; }
  void set_quarantined(bool is_quarantined) { is_quarantined_ = is_quarantined; }

 private:
  friend class Marks;

  /// What the node has heard of one member, on any loop.
  struct Heard {
    std::uint64_t boot = 0;
    std::uint64_t mark = 0;
    bool has_vouched = false;
    /// Its mark has not risen since this run of it was first heard of.
    bool has_just_started = false;
    bool is_removed = false;
    /// How often it has given Marks::Finding::kUrgentNews.
    std::uint64_t urgent_count = 0;
  };

  struct Record {
    Heard heard;
    /// It rises with each change, under the lock. Loops read it without.
    std::atomic<std::uint64_t> version = 1;
  };

  /// Whether the message vouches for this folder.
  bool vouches(const wire::Envelope& incoming) const;
  /// Whether it tells of a later mark or run of its sender than `heard` has.
  static bool is_later(const wire::Envelope& incoming, const Heard& heard);
  void learn(Record& record, const wire::Envelope& incoming);

  const std::uint64_t boot_;
  std::uint64_t at_start_ = 0;
  std::atomic<bool> is_quarantined_ = false;
  std::atomic<std::uint64_t> issued_ = 0;
  std::atomic<std::uint64_t> synced_ = 0;

  mutable std::mutex mutex_;
  /// By host id. None is ever erased, so loops may point to them.
  std::map<Bytes, Record> records_;
  bool has_news_ = false;
};

/// One loop's way to the Lineage. What any loop has heard, all quote from then on: else a ping could vouch
/// for a copy that another loop knows to be old. It takes the Lineage's lock only when a member's mark has
/// changed, which is once for each of that member's syncs.
class Marks {
 public:
  enum class Finding {
    kNone,
    /// The sender has started again. Unless its mark is stored before the writes that follow, a crash here
    /// could leave this node vouching for a copy from before that start. Each loop finds this once, whichever
    /// heard it first, since each keeps only its own writes in order.
    kUrgentNews,
    /// The sender has heard of a mark that this folder never had.
    kOldCopy,
  };

  explicit Marks(Lineage& lineage) : lineage_(lineage) {}

  /// A request also gets the run and the mark of the member that it is for.
  void stamp(wire::Envelope& outgoing);
  /// Of a message from a member.
  [[nodiscard]] Finding note(const wire::Envelope& incoming);

  /// The other voters that have quoted no mark since the start.
  Members yet_to_vouch(const View& view, BytesView self);
  /// Whether every other member has quoted a mark since the start, so that none knows better.
  bool is_vouched_for(const View& view, BytesView self) { return yet_to_vouch(view, self).empty(); }

 private:
  struct Copy {
    Lineage::Record* record = nullptr;
    std::uint64_t version = 0;
    Lineage::Heard heard;
    std::uint64_t urgent_found = 0;
  };

  /// Up to date.
  Copy& copy_of(const Bytes& id);

  Lineage& lineage_;
  boost::unordered_flat_map<Bytes, Copy, std::hash<Bytes>> copies_;
};

}  // namespace sibila::cluster
