#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "cluster/context.h"

namespace sibila::cluster {

/// Joins the writes to one table that leave for one replica together into one request, which costs little
/// more than each would alone. They succeed or fail together. No write waits for company: a bundle leaves
/// after the tasks that are due already.
class Bundler {
 public:
  explicit Bundler(Context& context) : context_(context) {}

  /// `to` is of `view`, and `patch` of `table`. `done` is never called inline.
  void send(const ViewPtr& view, const Member& to, schema::Generation table, BytesView patch,
            Completion<wire::Nothing> done);

 private:
  struct Bundle {
    ViewPtr view;
    const Member* to = nullptr;
    wire::Blob request;
    std::vector<Completion<wire::Nothing>> waiters;
  };

  void send_all();

  Context& context_;
  std::vector<Bundle> bundles_;
  /// Which of them takes more.
  boost::unordered_flat_map<std::pair<const Member*, schema::Generation>, std::size_t> open_;
};

}  // namespace sibila::cluster
