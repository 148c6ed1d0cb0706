#pragma once

#include <list>

#include "replica/notes.h"
#include "views/tables.h"

namespace sibila::views {

/// Tells the replicas which of their notes one loop is working on, and which it has done. It sends them
/// together, a few times a second.
class Receipts {
 public:
  using Send = std::function<void(std::vector<cluster::Receipt>)>;

  Receipts(cluster::Runtime& runtime, Send send) : runtime_(runtime), send_(std::move(send)) {}

  /// For as long as it lives, the replicas leave the note alone.
  class InHand {
   public:
    InHand(Receipts& owner, const replica::Note& note);
    ~InHand() { owner_.in_hand_.erase(place_); }
    InHand(const InHand&) = delete;
    InHand& operator=(const InHand&) = delete;

    /// Only for a refresh that began after the note's write was on a quorum.
    void mark_done();

   private:
    Receipts& owner_;
    std::list<cluster::Receipt>::iterator place_;
  };

 private:
  void send_soon();

  cluster::Runtime& runtime_;
  const Send send_;
  std::list<cluster::Receipt> in_hand_;
  std::vector<cluster::Receipt> done_;
  bool is_due_ = false;
};

}  // namespace sibila::views
