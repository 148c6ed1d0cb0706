#pragma once

#include <condition_variable>
#include <map>
#include <thread>

#include "cluster/view.h"
#include "node/system/computed_rows.h"
#include "node/system/patch_version.h"
#include "node/system/segment_list.h"
#include "replica/replica.h"

namespace sibila::node {

/// The rows of system.backup: a node's data as of one moment, a piece at a time. A backup names its snapshot
/// by an id. kStartOfBackup takes it and gives the schema, a key gives the patch from there on, and
/// kEndOfBackup lets it go, as a minute of silence does. Safe to share between threads.
class Snapshots {
 public:
  /// Its second byte is the version of the patches that the tool expects.
  static constexpr BytesView kStartOfBackup = "\xFD\x02";
  static_assert(kStartOfBackup.back() == kPatchVersion);
  static constexpr BytesView kEndOfBackup = "\xFF";
  /// A position that only breaks the silence.
  static constexpr BytesView kStillWanted = "\xFE";
  // For a backup in a folder.

  /// Before the start: moves all that has been written so far to segments.
  static constexpr BytesView kFlush = "\xFA";
  /// Gives a SegmentList.
  static constexpr BytesView kListOfSegments = "\xFB";
  /// With a segment's number and an offset after it, it gives some of that file from there on.
  static constexpr BytesView kPartOfSegment = "\xFC";

  /// A snapshot keeps compactions from freeing anything.
  static constexpr std::chrono::seconds kLongestSilence{60};

  ~Snapshots();

  void read(replica::Replica& replica, cluster::ViewPtr ring, Bytes id, Bytes position,
            Completion<ComputedRow> done);
  /// Before the replica's store goes.
  void clear();

 private:
  struct Snapshot {
    store::Snapshot data;
    cluster::ViewPtr ring;
    SegmentList list;
    std::map<std::uint64_t, store::SegmentPtr> by_number;
    std::chrono::steady_clock::time_point used_at;
  };

  Result<ComputedRow> take(replica::Replica& replica, cluster::ViewPtr ring, const Bytes& id);
  Result<ComputedRow> read_piece(const Bytes& id, const Bytes& position);
  static Result<ComputedRow> read_rows(const Snapshot& snapshot, const Bytes& position);
  static Result<ComputedRow> read_part_of_segment(const Snapshot& snapshot, BytesView position);
  void expire_in_background();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::map<Bytes, std::shared_ptr<Snapshot>> held_;
  bool is_stopping_ = false;
  std::thread expirer_;
};

}  // namespace sibila::node
