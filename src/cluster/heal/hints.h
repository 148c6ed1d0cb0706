#pragma once

#include "cluster/heal/hint_store.h"

namespace sibila::cluster {

/// Writes that a replica missed, kept on disk until it is back. They only hasten what repair would do, so one
/// that is too old, or finds no room, is dropped.
class Hints {
 public:
  explicit Hints(Context& context) : context_(context) {}
  Result<> load();

  /// `patch` is of one partition, and was made in repair round `round`.
  void keep(const Member& target, const Bytes& patch, std::uint64_t round);
  /// Delivers them, for ever.
  Async<> run();
  /// To those that are up.
  Async<> deliver_all();

  std::size_t bytes() const { return bytes_; }

 private:
  void release(std::size_t bytes);
  Async<> deliver_to(Bytes id);
  /// Succeeds too if the hint is of no more use.
  Async<> deliver(Bytes id, wire::Parcel parcel);

  Context& context_;
  HintStore store_{context_};
  Turnstile turns_{context_.runtime};
  /// The targets that may have hints. A count rises with each hint, so that a delivery can tell if more came
  /// meanwhile.
  std::map<Bytes, std::size_t> waiting_;
  /// Of the hints that are stored, or on their way to the disk. One that the disk refuses takes no room.
  std::size_t bytes_ = 0;
  Timestamp last_number_ = 0;
};

}  // namespace sibila::cluster
