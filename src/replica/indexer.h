#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "replica/index.h"
#include "replica/metadata.h"
#include "replica/writer.h"

namespace sibila::replica {

/// Builds new indexes, and erases the entries that no longer lead to a row. No statement waits for it.
class Indexer {
 public:
  Indexer(store::Store& store, Metadata& metadata, Writer& writer, const Clock& clock)
      : store_(store), metadata_(metadata), writer_(writer), clock_(clock) {}

  /// From now on it works by itself, on a thread of its own.
  void start();
  void stop();

  /// These two are for any thread.
  void wake();
  void report(std::vector<SuspectEntry> entries);

  /// These two block.
  Result<> catch_up();
  Result<> check_all_entries();

 private:
  /// False if there was nothing to do.
  Result<bool> step();
  Result<> build_some(const Catalog& catalog, schema::Generation generation);
  void plan_passes(const Catalog& catalog);
  Result<> check_some(const Catalog& catalog);
  Result<> erase_stale(const Catalog& catalog, std::span<const SuspectEntry> entries);
  void run();

  store::Store& store_;
  Metadata& metadata_;
  Writer& writer_;
  const Clock& clock_;

  std::mutex step_mutex_;
  /// Over all the entries of an index, by its generation: where each goes on.
  std::map<schema::Generation, store::Position> passes_;
  /// How many entries it must have before the next.
  std::map<schema::Generation, std::uint64_t> next_pass_at_;

  std::mutex mutex_;
  std::condition_variable woken_;
  std::vector<SuspectEntry> suspects_;
  bool has_news_ = false;
  std::atomic<bool> is_stopping_ = false;
  std::thread thread_;
};

}  // namespace sibila::replica
