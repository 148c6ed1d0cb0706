#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "replica/apply.h"
#include "replica/partition_scan.h"

namespace sibila::replica {

/// The work that no statement waits for, as short jobs of the writer: sweeping deleted rows, building
/// indexes, burying the expired, purging the dead and reclaiming dropped tables.
class Maintenance {
 public:
  struct Parts {
    storage::Storage& storage;
    Writer& writer;
    Metadata& metadata;
    Unswept& unswept;
    Applier& applier;
    Clock& clock;
  };

  /// With `threaded` it runs by itself, and starts a full pass now and then.
  Maintenance(Parts parts, bool threaded);
  ~Maintenance() { stop(); }
  /// Ends its thread. Reports are still taken.
  void stop();

  /// From any thread.
  void report(Waste waste);
  void set_horizons(Horizons agreed);
  /// Queues a visit to every key of every table and index.
  void plan_full_pass();
  /// Blocks until nothing is left to do.
  Result<> catch_up();
  /// From the writer.
  void report_overwritten(KeyRange row);

 private:
  enum class Chore { kBury, kPurge, kCheckEntries };

  /// False if there was nothing to do.
  Result<bool> step();
  Result<> run_job(Writer::Job job);
  Result<> build(Edit& edit, schema::Generation generation);
  Result<> do_chore(Edit& edit, Chore chore, KeyRange& range);
  Result<> check_entries(Edit& edit, const std::vector<Bytes>& entries);
  Result<> reclaim(const std::set<schema::Generation>& generations);
  Horizons horizons();
  void plan(Chore chore, KeyRange range);
  void plan_what_is_due(const Catalog& catalog);
  void run();

  Parts parts_;
  std::mutex step_mutex_;

  std::mutex mutex_;
  std::condition_variable wake_;
  /// By chore and lower key: the upper key.
  std::map<std::pair<Chore, Bytes>, Bytes> chores_;
  /// The key of the last one that ran. They take turns, so that a long one holds up no other.
  std::pair<Chore, Bytes> last_chore_;
  std::vector<Bytes> suspect_entries_;
  std::optional<Horizons> horizons_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace sibila::replica
