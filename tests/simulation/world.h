#pragma once

#include <deque>
#include <set>

#include "cluster/cluster.h"
#include "query/engine.h"
#include "simulation/disk.h"
#include "views/keeper.h"

/// A whole cluster's real code on one thread, with simulated time, network and disks. A seed decides all of
/// it.
namespace sibila::simulation {

using namespace std::chrono_literals;
using cluster::Duration;

/// Every value in a simulation is an integer or a boolean.
using Table = std::vector<std::vector<std::optional<std::int64_t>>>;

class World;

/// What a replica stores of a table.
struct KeyCount {
  /// Rows, static rows and elements that a read would see.
  std::size_t live = 0;
  /// The others, and deletions.
  std::size_t dead = 0;
};

/// One machine, through all its crashes.
class Machine final : public Clock, query::TraceLog {
 public:
  /// One of its threads. Each runs its own events in order, and may fall behind the others.
  class Loop final : public cluster::Host {
   public:
    Loop(Machine& its_machine, std::size_t its_number) : machine(its_machine), number(its_number) {}

    Duration steady_now() const override;
    bool is_current() const override;
    void post(Task task) override;
    void wake_at(Duration time, Task task) override { set_alarm(alarm_, time, std::move(task)); }
    /// In place of the last that was set with that count.
    void set_alarm(std::uint64_t& count, Duration time, Task task);
    void send(const std::string& endpoint, BytesView message) override;
    void reply(cluster::LinkId /*link*/, const std::string& endpoint, BytesView message) override {
      send(endpoint, message);
    }
    void reconnect(const std::string& /*endpoint*/) override {}
    void resolve(const std::string& endpoint, Completion<std::vector<std::string>> done) override;

    Machine& machine;
    const std::size_t number;
    /// It runs nothing until then, while the machine's other loops go on.
    Duration busy_until{};

   private:
    std::uint64_t alarm_ = 0;
  };

  /// The views' share of a loop, which has an alarm of its own.
  class ViewLoop final : public cluster::Scheduler {
   public:
    explicit ViewLoop(Loop& loop) : loop_(loop) {}

    Duration steady_now() const override { return loop_.steady_now(); }
    bool is_current() const override { return loop_.is_current(); }
    void post(Task task) override { loop_.post(std::move(task)); }
    void wake_at(Duration time, Task task) override { loop_.set_alarm(alarm_, time, std::move(task)); }

   private:
    Loop& loop_;
    std::uint64_t alarm_ = 0;
  };

  /// Longer than any error of its clock in a trial.
  static constexpr std::chrono::days kChangesKeptFor{100};

  Machine(World& world, std::size_t its_number, cluster::Settings chosen);
  ~Machine() override;

  void start();
  void crash();
  bool is_running() const { return engine != nullptr; }
  /// All that it stores of a table of `ks`, live and dead.
  replica::Patch stored(const std::string& table) const;
  KeyCount count_keys(const std::string& table) const;
  /// The keys that it has in that section.
  std::vector<Bytes> keys_in(replica::Section section) const;
  /// Stores it as it is, with no check, no index entry and no unrepaired span.
  void plant(const replica::Patch& patch) const;
  /// Of the tables of `ks`.
  std::vector<store::SegmentPtr> segments() const;
  /// Flips a bit of that byte, on the disk.
  void damage(const store::Segment& segment, std::uint64_t offset);
  bool has_damaged_segment() const;
  /// Rewrites every table, and so forgets all that it may.
  void maintain();

  /// Gives another node's message to the loop that it is for.
  void receive(Bytes message);

  Timestamp now() const override;

  const std::size_t number;
  /// Control, and then those for clients.
  std::deque<Loop> loops;
  cluster::Settings settings;
  /// If set, it has no cluster, and its statements go straight to its replica.
  bool serves_alone = false;
  replica::SyncMode sync_mode = replica::SyncMode::kAlways;
  /// If not zero, a sync takes up to this long, and meanwhile reads see what it has yet to save.
  Duration longest_sync{};
  std::unique_ptr<Disk> disk;
  store::Limits limits;
  /// A fault to plant: at a start, its write times do not go on from the last that it stored.
  bool forgets_clock = false;
  Duration clock_error{};
  /// As under SIGSTOP.
  Duration paused_until{};
  bool is_ready = false;
  std::optional<Result<>> end;

  std::unique_ptr<store::Store> store;
  std::unique_ptr<replica::Replica> replica;
  std::unique_ptr<cluster::Cluster> cluster;
  std::unique_ptr<views::Keeper> keeper;
  std::unique_ptr<query::Engine> engine;

 private:
  friend World;
  /// The machine's time, as one run of a program has it: its last write time is lost in a crash.
  class ProcessClock final : public Clock {
   public:
    explicit ProcessClock(const Clock& machine) : machine_(machine) {}
    Timestamp now() const override { return machine_.now(); }

   private:
    const Clock& machine_;
  };

  void record(query::Trace /*trace*/) override {}
  void open_replica();
  Result<> open_cluster();
  void open_keeper();

  World& world_;
  Random random_;
  std::deque<ViewLoop> view_loops_;
  std::optional<ProcessClock> clock_;
  std::uint64_t boot_ = 0;
  bool was_damaged_ = false;
};

class World {
 public:
  explicit World(std::uint64_t seed) : random(seed) {}
  ~World();

  /// Started, with the first three machines as its seeds unless the settings have others.
  Machine& add_machine(cluster::Settings settings);
  /// Started, with syncs that take time.
  Machine& add_lone_machine(replica::SyncMode sync_mode = replica::SyncMode::kAlways);
  Machine& operator[](std::size_t number) { return machines[number]; }
  /// The one that it has at first.
  static std::string endpoint_of(std::size_t number);
  /// It stands for whichever endpoint the machine has at the time.
  static std::string name_of(std::size_t number);
  /// For a machine that is not running. Nobody has had that address before.
  void give_new_address(Machine& machine);
  /// Likewise, for two.
  void swap_addresses(Machine& one, Machine& other);

  void after(Duration delay, Task task);
  void run_for(Duration time);
  /// False if that much time passes first.
  bool run_until(const std::function<bool()>& holds, Duration limit = 120s);

  /// `done` is called once: with kConnection if the node is not running, and kTimeout if it never answers.
  void submit(Machine& at, std::string cql, Consistency level, Completion<Table> done);
  Result<Table> execute(Machine& at, std::string cql, Consistency level = Consistency::kQuorum);
  /// Runs an operation of the machine's cluster to its reply.
  Result<> operate(const std::function<void(Completion<>)>& start);

  /// The newest that a running machine has.
  cluster::ViewPtr newest_view();
  /// Whether all members are running, ready, see each other, have the newest view, and no step is under way.
  bool is_calm();
  /// Runs a round of repair, and more until one is whole. False if none is.
  bool repair(bool is_full = false);

  /// From 0 to `count` - 1.
  std::size_t pick(std::size_t count) { return random.next() % count; }
  bool chance(double share) { return static_cast<double>(random.next() >> 11) < share * 0x1p53; }
  Duration up_to(Duration longest) { return Duration(pick(static_cast<std::size_t>(longest.count()) + 1)); }

  void isolate(std::size_t number);

  Random random;
  Duration now{};
  std::deque<Machine> machines;

  /// How many loops for clients a new machine gets. Without it, up to three.
  std::optional<std::size_t> loops_for_clients;
  /// The number of the loop that clients' requests come to. Without it, any but control.
  std::optional<std::size_t> entry_loop;
  /// The share of events after which their loop is busy for some milliseconds.
  double busyness = 0;
  /// Of the rows that clients ask for. With 0 they come at once.
  std::int32_t page_size = 0;

  /// From the first to the second, nothing arrives.
  std::set<std::pair<std::size_t, std::size_t>> cuts;
  double loss = 0;
  double duplication = 0;
  /// The share of messages that take up to seconds.
  double lateness = 0;
  /// Says of a message from one machine to another that it is lost.
  std::function<bool(std::size_t, std::size_t, const cluster::wire::Envelope&)> filter;

  std::uint64_t bytes_sent = 0;
  /// Of every message and its time.
  std::uint64_t fingerprint = 0;

 private:
  friend Machine;
  struct Event {
    Machine::Loop* loop;  ///< If not null, it happens there, and only in that boot of its machine.
    std::uint64_t boot;
    Task task;
  };

  struct Fetching {
    std::string cql;
    Consistency level;
    std::function<void(Result<Table>)> finish;
    Table rows;
    std::optional<Bytes> paging_state;
  };

  void schedule(Duration time, Machine::Loop* loop, Task task);
  void deliver(Machine::Loop& sender, const std::string& endpoint, const Bytes& message);
  /// Any other text is its own endpoint.
  const std::string& look_up(const std::string& name) const;
  /// The number of the machine that has that address now, or is to have it. SIZE_MAX if there is none.
  std::size_t tenant_of(std::size_t address) const;
  void step();
  void fetch(Machine& at, const std::shared_ptr<Fetching>& fetching);

  std::multimap<Duration, Event> events_;
  /// By the addresses that have changed hands.
  std::map<std::size_t, std::size_t> tenants_;
  const Machine::Loop* current_loop_ = nullptr;
};

}  // namespace sibila::simulation
