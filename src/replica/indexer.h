#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "base/retry_log.h"
#include "replica/index.h"
#include "replica/metadata.h"
#include "replica/vectors/graph_builder.h"
#include "replica/writer.h"

namespace sibila::replica {

/// Builds new indexes and the graphs of vectors, and erases the entries that no longer lead to a row. No
/// statement waits for it.
class Indexer {
 public:
  Indexer(store::Store& store, Metadata& metadata, Writer& writer, const Clock& clock)
      : store_(store),
        metadata_(metadata),
        writer_(writer),
        clock_(clock),
        retries_(clock),
        graphs_(store, clock) {}

  /// From now on it works by itself, on a thread of its own.
  void start();
  void stop();

  /// These four are for any thread.
  void wake();
  GraphCache& graphs() { return graphs_.cache(); }
  void report(SearchReport search);
  void report(std::vector<SuspectEntry> entries);

  /// These two block, so never call them inside a Turn.
  Result<> catch_up();
  Result<> check_all_entries();

 private:
  /// A walk over an index's entries, which erases the stale ones.
  struct Pass {
    store::Position next;
    /// Whether it ends at the first step that finds none, and not at the end of the index.
    bool ends_when_clean = false;
  };

  /// False if there was nothing to do.
  Result<bool> step();
  Result<bool> step_entries(const Catalog& catalog);
  Result<> build_some(const Catalog& catalog, schema::Generation generation);
  void plan_passes(const Catalog& catalog);
  Result<> check_some(const Catalog& catalog);
  /// Gives how many it erased.
  Result<std::size_t> erase_stale(const Catalog& catalog, std::span<const SuspectEntry> entries);
  void run();

  store::Store& store_;
  Metadata& metadata_;
  Writer& writer_;
  const Clock& clock_;
  RetryLog retries_;
  GraphBuilder graphs_;

  std::mutex step_mutex_;
  std::map<schema::Generation, Pass> passes_;
  /// How many entries an index must have before its next whole pass.
  std::map<schema::Generation, std::uint64_t> next_pass_at_;

  std::mutex mutex_;
  std::condition_variable woken_;
  std::vector<SuspectEntry> suspects_;
  bool has_news_ = false;
  std::atomic<bool> is_stopping_ = false;
  std::thread thread_;
};

}  // namespace sibila::replica
