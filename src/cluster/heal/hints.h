#pragma once

#include "cluster/heal/hint_store.h"

namespace sibila::cluster {

/// Writes that a replica missed, kept on disk until it is back. They only hasten what repair would do, so one
/// that is too old, or finds no room, is dropped. Each loop stores its own, and control delivers them all.
class Hints {
 public:
  explicit Hints(Context& context) : context_(context) {}
  Result<> load();

  /// `patch` is of one partition, and was made in repair round `round`.
  void keep(Context& loop, const Member& target, const Bytes& patch, std::uint64_t round);
  /// Delivers them, for ever.
  Async<> run();
  /// To those that are up.
  Async<> deliver_all();

  std::size_t bytes() const;
  bool has_any_for(const Bytes& target) const;

 private:
  /// The number of a new hint, or nothing if there is no room.
  std::optional<Timestamp> reserve(const Bytes& target, std::size_t bytes, Timestamp now);
  void release(std::size_t bytes);
  std::map<Bytes, std::size_t> waiting() const;
  /// `count` is the target's in `waiting_`.
  Async<> deliver_to(Bytes id, std::size_t count);
  /// Succeeds too if the hint is of no more use.
  Async<> deliver(Bytes id, wire::DeferredWrite hint);

  Context& context_;
  HintStore store_{context_};
  KeyedMutex turns_;

  /// For the rest. A request takes it only if a replica has missed its write.
  mutable std::mutex mutex_;
  /// The targets that may have hints. A count rises with each hint, so that a delivery can tell if more came
  /// meanwhile.
  std::map<Bytes, std::size_t> waiting_;
  /// Of the hints that are stored, or on their way to the disk. One that the disk refuses takes no room.
  std::size_t bytes_ = 0;
  /// The memory of those on their way, which would pile up behind a disk that has stalled.
  std::size_t unstored_weight_ = 0;
  Timestamp last_number_ = 0;
};

}  // namespace sibila::cluster
