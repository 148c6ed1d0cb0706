#include "simulation/world.h"

#include "base/text.h"
#include "cluster/control/transitions.h"
#include "cluster/served_calls.h"
#include "replica/excerpt.h"
#include "store/damage/damage.h"

namespace sibila::simulation {
namespace {

constexpr Timestamp kBeginning = 1'800'000'000 * kMicrosPerSecond;
constexpr Duration kClientPatience = 15s;

/// For what no fault of a simulation may cause.
template <typename T>
T expect(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

constexpr std::string_view kNetwork = "10.0.0.";
constexpr std::string_view kNamePrefix = "node-";

/// The N of PREFIXN:PORT, or SIZE_MAX.
std::size_t number_after(std::string_view prefix, std::string_view endpoint) {
  if (!endpoint.starts_with(prefix)) return SIZE_MAX;
  endpoint.remove_prefix(prefix.size());
  return parse_integer<std::size_t>(endpoint.substr(0, endpoint.find(':'))).value_or(SIZE_MAX);
}

std::size_t address_in(std::string_view endpoint) {
  return number_after(kNetwork, endpoint);
}

Table to_table(const protocol::Reply& reply) {
  const auto* rows = std::get_if<protocol::Rows>(&reply.result);
  if (rows == nullptr) return {};
  Table table(static_cast<std::size_t>(rows->count));
  ByteReader reader(rows->data);
  for (auto& row : table) {
    row.resize(rows->columns->specs.size());
    for (std::optional<std::int64_t>& cell : row) {
      const std::optional<BytesView> value = reader.take_value();
      if (!value) continue;
      cell = value->size() == 8   ? load_big_endian<std::int64_t>(value->data())
             : value->size() == 4 ? load_big_endian<std::int32_t>(value->data())
             : value->empty()     ? 0
                                  : value->front();
    }
  }
  return table;
}

}  // namespace

Machine::Machine(World& world, std::size_t its_number, cluster::Settings chosen)
    : number(its_number), settings(std::move(chosen)), world_(world), random_(world.random.next()) {
  settings.endpoint = World::endpoint_of(number);
  disk = std::make_unique<Disk>(random_.next());
  limits = small_limits(random_);
  const std::size_t for_clients = world.loops_for_clients.value_or(random_.next() % 4);
  while (loops.size() <= for_clients) loops.emplace_back(*this, loops.size());
  for (std::size_t loop = for_clients == 0 ? 0 : 1; loop < loops.size(); ++loop)
    view_loops_.emplace_back(loops[loop]);
}

Machine::~Machine() {
  crash();
}

void Machine::start() {
  if (is_running()) return;
  end.reset();
  clock_.emplace(static_cast<const Clock&>(*this));
  open_replica();
  if (forgets_clock) clock_.emplace(static_cast<const Clock&>(*this));
  if (serves_alone) {
    is_ready = true;
  } else if (Result<> opened = open_cluster(); !opened) {
    end = std::move(opened);
    return crash();
  }
  open_keeper();
  engine = std::make_unique<query::Engine>(
      query::Environment{*keeper, *clock_, random_, *this, [this] {
                           query::Topology topology;
                           for (const Machine& each : world_.machines)
                             ++topology.nodes_by_data_centre[each.settings.data_centre];
                           return topology;
                         }});
}

void Machine::open_replica() {
  replica::Settings chosen{.sync = sync_mode, .threaded = false, .changes_kept_for = kChangesKeptFor};
  if (longest_sync > 0s) {
    chosen.schedule_sync = [this](Task sync) {
      world_.schedule(world_.now + world_.up_to(longest_sync), &loops.front(), std::move(sync));
    };
  }
  const store::Options options{
      .limits = limits, .creates = disk->files().list().value().empty(), .is_threaded = false};
  store = expect(store::Store::open(disk->files(), *clock_, options));
  replica = expect(replica::Replica::open(*store, *clock_, random_, std::move(chosen)));
}

void Machine::open_keeper() {
  std::vector<cluster::Scheduler*> schedulers;
  for (ViewLoop& loop : view_loops_) schedulers.push_back(&loop);
  model::Backend& backend = serves_alone ? static_cast<model::Backend&>(*replica) : *cluster;
  constexpr std::size_t kMostMembersOfBranch = 3;
  keeper = std::make_unique<views::Keeper>(
      views::Foundation{backend, *replica, clock_.value(), [this] { return cluster.get(); },
                        kMostMembersOfBranch},
      schedulers);
  keeper->start();
}

Result<> Machine::open_cluster() {
  const auto on_end = [this](Result<> outcome) {
    world_.schedule(world_.now + (outcome ? 2s : 0s), &loops.front(), [this] { disk->lose_power(); });
    end = std::move(outcome);
  };
  std::vector<cluster::Host*> hosts;
  for (Loop& loop : loops) hosts.push_back(&loop);
  cluster =
      TRY(cluster::Cluster::open(settings, hosts, *replica, *clock_, random_,
                                 {.on_receipts = [this](const auto& receipts) { keeper->take(receipts); },
                                  .on_ready = [this] { is_ready = true; },
                                  .on_end = on_end}));
  return {};
}

void Machine::crash() {
  // First, so that nothing is saved on the way out.
  disk->lose_power();
  cluster.reset();
  engine.reset();
  replica.reset();
  keeper.reset();
  store.reset();
  ++boot_;
  disk->power_cycle();
  is_ready = false;
  paused_until = {};
  for (Loop& loop : loops) loop.busy_until = {};
}

replica::Patch Machine::stored(const std::string& table) const {
  const schema::TablePtr found = replica->schema()->find_table("ks", table);
  store::Snapshot snapshot = store->snapshot();
  return expect(
             replica::read_excerpt(snapshot, *found, replica::keys_of(found->generation), SIZE_MAX, SIZE_MAX))
      .patch;
}

KeyCount Machine::count_keys(const std::string& table) const {
  KeyCount count;
  store::Record record;
  for (const auto& [prefix, partition] : stored(table)) {
    count.dead += partition.deletions.fragments().size();
    for (const auto& [suffix, encoded] : partition.records) {
      expect(store::decode_record(encoded, record));
      record.drop_through(partition.deletions.deleted_at(suffix));
      ++(record.live_until() > now_seconds() ? count.live : count.dead);
    }
  }
  return count;
}

std::vector<Bytes> Machine::keys_in(replica::Section section) const {
  store::Snapshot snapshot = store->snapshot();
  std::vector<Bytes> keys;
  for (const auto& [key, value] : expect(store::list_entries(snapshot, table_of(section))))
    keys.push_back(key);
  return keys;
}

void Machine::plant(const replica::Patch& patch) const {
  store::Batch batch;
  batch.bytes = replica::encode_patch(patch);
  expect(store->apply(batch));
}

std::vector<store::SegmentPtr> Machine::segments() const {
  std::vector<store::SegmentPtr> all;
  const store::VersionPtr version = store->snapshot().version;
  const schema::KeyspacePtr keyspace = replica->schema()->find_keyspace("ks");
  if (!keyspace) return all;
  for (const auto& [name, table] : keyspace->tables) {
    for (const store::RunPtr& run : version->runs_of(table->generation))
      all.insert(all.end(), run->segments.begin(), run->segments.end());
  }
  return all;
}

void Machine::damage(const store::Segment& segment, std::uint64_t offset) {
  const disk::FilePtr file =
      expect(disk->files().open(store::segment_name(segment.number), disk::FileSystem::Mode::kWrite));
  Bytes byte(1, '\0');
  disk::Access access;
  expect(file->read(offset, byte, access));
  byte[0] = static_cast<char>(byte[0] ^ 1 << random_.next() % 8);
  SIBILA_CHECK(file->write(offset, byte) && file->sync());
  was_damaged_ = true;
}

bool Machine::has_damaged_segment() const {
  return was_damaged_ && is_running() &&
         std::ranges::any_of(segments(), [this](const store::SegmentPtr& segment) {
           return !expect(store::is_intact(*store->snapshot().files, *segment));
         });
}

void Machine::maintain() {
  if (!is_running()) return;
  if (const Result<> compacted = replica->compact(); !has_damaged_segment()) expect(compacted);
  if (disk->has_lost_power()) crash();
}

void Machine::receive(Bytes message) {
  cluster::wire::Envelope envelope;
  static_cast<void>(envelope.ParseFromString(message));
  // A reply goes to its caller. A request comes by its loop's connection, which stays with one loop here.
  std::size_t loop = cluster::loop_of_call(envelope.call());
  if (!envelope.is_reply() && loop != cluster::kControl && loops.size() > 1)
    loop = 1 + (loop + envelope.from_boot()) % (loops.size() - 1);
  if (loop >= loops.size()) loop = cluster::kControl;
  loops[loop].post([this, loop, bytes = std::move(message)] { cluster->receive(loop, bytes, 0); });
}

Duration Machine::Loop::steady_now() const {
  return machine.world_.now;
}

bool Machine::Loop::is_current() const {
  return machine.world_.current_loop_ == this;
}

void Machine::Loop::post(Task task) {
  machine.world_.schedule(steady_now(), this, std::move(task));
}

void Machine::Loop::set_alarm(std::uint64_t& count, Duration time, Task task) {
  machine.world_.schedule(time, this, [&count, alarm = ++count, wake = std::move(task)]() mutable {
    if (alarm == count) wake();
  });
}

void Machine::Loop::send(const std::string& endpoint, BytesView message) {
  if (!machine.disk->has_lost_power()) machine.world_.deliver(*this, endpoint, Bytes(message));
}

void Machine::Loop::resolve(const std::string& endpoint, Completion<std::vector<std::string>> done) {
  done(std::vector{machine.world_.look_up(endpoint)});
}

Timestamp Machine::now() const {
  return kBeginning + (world_.now + clock_error).count();
}

World::~World() {
  machines.clear();
}

std::string World::endpoint_of(std::size_t number) {
  return fmt::format("{}{}:9042", kNetwork, number);
}

std::string World::name_of(std::size_t number) {
  return fmt::format("{}{}:9042", kNamePrefix, number);
}

const std::string& World::look_up(const std::string& name) const {
  const std::size_t number = number_after(kNamePrefix, name);
  return number < machines.size() ? machines[number].settings.endpoint : name;
}

void World::give_new_address(Machine& machine) {
  constexpr std::size_t kFirstNewAddress = 1000;
  tenants_[address_in(machine.settings.endpoint)] = SIZE_MAX;
  const std::size_t address = kFirstNewAddress + tenants_.size();
  tenants_[address] = machine.number;
  machine.settings.endpoint = endpoint_of(address);
}

void World::swap_addresses(Machine& one, Machine& other) {
  std::swap(one.settings.endpoint, other.settings.endpoint);
  for (const Machine* machine : {&one, &other})
    tenants_[address_in(machine->settings.endpoint)] = machine->number;
}

std::size_t World::tenant_of(std::size_t address) const {
  const auto found = tenants_.find(address);
  return found != tenants_.end() ? found->second : address;
}

Machine& World::add_machine(cluster::Settings settings) {
  if (settings.seeds.empty()) settings.seeds = {endpoint_of(0), endpoint_of(1), endpoint_of(2)};
  Machine& machine = machines.emplace_back(*this, machines.size(), std::move(settings));
  machine.start();
  return machine;
}

Machine& World::add_lone_machine(replica::SyncMode sync_mode) {
  Machine& machine = machines.emplace_back(*this, machines.size(), cluster::Settings());
  machine.serves_alone = true;
  machine.sync_mode = sync_mode;
  machine.longest_sync = 20ms;
  machine.start();
  return machine;
}

void World::isolate(std::size_t number) {
  for (std::size_t other = 0; other < machines.size(); ++other)
    cuts.insert({{number, other}, {other, number}});
}

void World::schedule(Duration time, Machine::Loop* loop, Task task) {
  events_.emplace(std::max(time, now),
                  Event{loop, loop != nullptr ? loop->machine.boot_ : 0, std::move(task)});
}

void World::after(Duration delay, Task task) {
  schedule(now + delay, nullptr, std::move(task));
}

void World::deliver(Machine::Loop& sender, const std::string& endpoint, const Bytes& message) {
  Machine& from = sender.machine;
  const std::size_t address = address_in(look_up(endpoint));
  if (address == SIZE_MAX) return;
  const std::size_t to = tenant_of(address);
  bytes_sent += message.size();
  fingerprint = fingerprint * 1'000'003 + static_cast<std::uint64_t>(now.count()) * 31 + message.size() + to;
  cluster::wire::Envelope envelope;
  if (cuts.contains({from.number, to}) ||
      (filter && envelope.ParseFromString(message) && filter(from.number, to, envelope)))
    return;
  for (int copies = chance(loss) ? 0 : chance(duplication) ? 2 : 1; copies > 0; --copies) {
    after(100us + up_to(chance(lateness) ? Duration(3s) : Duration(2ms)),
          [this, &from, &sender, boot = from.boot_, address, copy = message]() mutable {
            if (const std::size_t tenant = tenant_of(address);
                tenant < machines.size() && machines[tenant].is_running()) {
              machines[tenant].receive(std::move(copy));
            } else if (boot == from.boot_) {
              sender.post([&from, loop = sender.number, address] {
                from.cluster->note_unreachable(loop, endpoint_of(address));
              });
            }
          });
  }
}

void World::step() {
  auto next = events_.extract(events_.begin());
  now = next.key();
  Event& event = next.mapped();
  if (event.loop == nullptr) return event.task();
  Machine::Loop& loop = *event.loop;
  Machine& machine = loop.machine;
  if (event.boot != machine.boot_) return;
  if (machine.paused_until > now) return schedule(machine.paused_until, &loop, std::move(event.task));
  if (loop.busy_until > now) return schedule(loop.busy_until, &loop, std::move(event.task));
  current_loop_ = &loop;
  {
    const Turn turn;
    event.task();
  }
  current_loop_ = nullptr;
  if (busyness > 0 && chance(busyness)) loop.busy_until = now + up_to(10ms);
  if (machine.disk->has_lost_power()) machine.crash();
}

void World::run_for(Duration time) {
  const Duration end = now + time;
  while (!events_.empty() && events_.begin()->first <= end) step();
  now = end;
}

bool World::run_until(const std::function<bool()>& holds, Duration limit) {
  const Duration start = now;
  for (; !holds(); run_for(std::clamp<Duration>((now - start) / 4, 1ms, 100ms))) {
    if (now - start > limit) return false;
  }
  return true;
}

void World::submit(Machine& at, std::string cql, Consistency level, Completion<Table> done) {
  const auto pending = std::make_shared<Completion<Table>>(std::move(done));
  const auto finish = [pending](Result<Table> outcome) {
    if (*pending) std::exchange(*pending, nullptr)(std::move(outcome));
  };
  if (!at.is_ready)
    return after(1ms, [finish] { finish(fail(ErrorCode::kConnection, "The node is not running")); });
  after(kClientPatience, [finish] { finish(fail(ErrorCode::kTimeout, "The node did not answer")); });
  fetch(at, std::make_shared<Fetching>(std::move(cql), level, finish));
}

void World::fetch(Machine& at, const std::shared_ptr<Fetching>& fetching) {
  const std::size_t count = at.loops.size();
  at.loops[entry_loop.value_or(count == 1 ? 0 : 1 + pick(count - 1))].post([this, &at, fetching] {
    const protocol::Query query{
        fetching->cql,
        {.consistency = fetching->level, .page_size = page_size, .paging_state = fetching->paging_state}};
    at.engine->run({"ks"}, query, false, [this, &at, fetching](const Result<protocol::Reply>& reply) {
      if (at.disk->has_lost_power()) return;
      if (!reply) return after(50us, [fetching, error = reply.error()] { fetching->finish(Failure(error)); });
      std::ranges::move(to_table(*reply), std::back_inserter(fetching->rows));
      const auto* page = std::get_if<protocol::Rows>(&reply->result);
      fetching->paging_state = page != nullptr ? page->paging_state : std::nullopt;
      if (fetching->paging_state) return fetch(at, fetching);
      after(50us, [fetching] { fetching->finish(std::move(fetching->rows)); });
    });
  });
}

Result<Table> World::execute(Machine& at, std::string cql, Consistency level) {
  std::optional<Result<Table>> outcome;
  submit(at, std::move(cql), level, [&](Result<Table> result) { outcome = std::move(result); });
  run_until([&] { return outcome.has_value(); });
  return *std::move(outcome);
}

Result<> World::operate(const std::function<void(Completion<>)>& start) {
  const auto outcome = std::make_shared<std::optional<Result<>>>();
  start([outcome](Result<> result) { *outcome = std::move(result); });
  run_until([&] { return outcome->has_value(); }, 2 * kClientPatience);
  return outcome->value_or(fail(ErrorCode::kTimeout, "The node did not answer"));
}

cluster::ViewPtr World::newest_view() {
  cluster::ViewPtr newest;
  for (const Machine& machine : machines) {
    const cluster::StatusPtr status = machine.cluster ? machine.cluster->status() : nullptr;
    if (status && (!newest || status->view->epoch() > newest->epoch())) newest = status->view;
  }
  return newest;
}

bool World::is_calm() {
  const cluster::ViewPtr view = newest_view();
  if (!view || view->state.step() != cluster::wire::IDLE || view->state.wants_repair() ||
      !view->state.excused().empty() || cluster::needs_movement(*view))
    return false;
  const cluster::Members active = view->active();
  std::size_t calm = 0;
  for (const Machine& machine : machines) {
    if (!machine.is_running() || machine.end) continue;
    const cluster::StatusPtr status = machine.cluster->status();
    if (!machine.is_ready || status->view->epoch() != view->epoch()) return false;
    calm += std::ranges::all_of(active, [&](const cluster::Member* member) { return status->is_up(*member); })
                ? 1
                : 0;
  }
  return calm == active.size();
}

bool World::repair(bool is_full) {
  for (int tries = 0; tries < 5; ++tries) {
    if (!run_until([this] { return is_calm(); })) return false;
    const std::uint64_t before = newest_view()->state.round().number();
    Machine& asked = *std::ranges::find_if(
        machines, [](const Machine& machine) { return machine.is_ready && !machine.end; });
    if (!operate([&](Completion<> done) { asked.cluster->repair(is_full, std::move(done)); }) ||
        !run_until([this] { return is_calm(); }))
      continue;
    if (newest_view()->state.whole_round().number() > before) return true;
  }
  return false;
}

}  // namespace sibila::simulation
