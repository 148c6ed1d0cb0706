#include "node/node.h"

#include <ranges>

#include "disk/memory_file_system.h"
#include "disk/real_file_system.h"
#include "node/events.h"
#include "node/links.h"
#include "node/system/catalog.h"
#include "node/topology.h"
#include "node/view_loops.h"
#include "upgrade/upgrade.h"
#include "views/keeper.h"

namespace sibila::node {
namespace {

bool must_stay_alone(const Settings& settings) {
  return settings.takes_any_replication || settings.has_test_controls;
}

}  // namespace

Node::Node(Settings settings, Clock& clock)
    : settings_(std::move(settings)),
      backlogs_(std::make_shared<Backlogs>(memory().largest_message())),
      system_(router_, clock) {
  settings_.cluster.results = &budget_;
  system_.meter = &meter_;
  system_.settings = settings_.shown;
  if (settings_.has_test_controls) system_.test_controls.emplace(clock);
}

Node::~Node() {  // NOLINT(bugprone-exception-escape): only for want of memory.
  // Its thread for passwords may still be inside the replica.
  engine_.reset();
  if (view_loops_) view_loops_->stop();
  // The replica's last jobs refer to coroutines, which must neither run nor go before they end.
  // Control is the last, since the others hand connections to it.
  for (const std::unique_ptr<Links>& links : links_ | std::views::reverse) links->stop();
  replica_.reset();
  if (!links_.empty()) links_.front()->run_and_wait([this] { cluster_.reset(); });
  system_.snapshots.clear();
  if (is_folder_trusted_) folder_->mark_as_original();
}

Result<std::unique_ptr<Node>> Node::open(Settings settings, Clock& clock) {
  if (settings.memory < MemoryPlan::kLeast)
    return fail(ErrorCode::kConfiguration, "The memory must be at least {}M", MemoryPlan::kLeast >> 20);
  settings.cluster.memory = {settings.memory};
  std::unique_ptr<Node> node(new Node(std::move(settings), clock));
  const Settings& chosen = node->settings_;
  if (chosen.data_folder && chosen.is_served)
    TRY(node->folder_.emplace(*chosen.data_folder).check_fit(chosen.cluster.replaces));
  TRY(node->open_store(clock));
  query::Environment environment{node->backend_,
                                 clock,
                                 system_random(),
                                 node->system_.traces,
                                 [&router = node->router_] { return topology_of(router.status()->view); },
                                 &node->system_.usage};
  environment.meter = chosen.is_served ? &node->meter_ : nullptr;
  environment.budget = &node->budget_;
  environment.memory = node->memory();
  environment.batch_limits = chosen.batch_limits;
  environment.takes_any_replication = chosen.takes_any_replication;
  TRY(node->open_replica(clock, environment));
  TRY(node->open_keeper(clock));
  node->engine_ = std::make_unique<query::Engine>(std::move(environment));
  node->engine_->on_schema_change([self = node.get()](const protocol::SchemaChange& change) {
    if (self->is_alone()) self->announce(change);
  });
  if (chosen.is_served) {
    TRY(node->start_cluster(clock));
  } else if (node->replica_->was_member()) {
    return fail(ErrorCode::kIo, "{} holds one node's part of a cluster: serve it, and connect with cql://",
                chosen.data_folder.value_or("The disk").string());
  }
  node->keeper_->start();
  return node;
}

Result<> Node::open_store(Clock& clock) {
  store::Options options{.limits = settings_.limits.value_or(store::Limits::for_memory(memory().storage())),
                         .salvages = settings_.salvages};
  if (settings_.disk != nullptr) {
    options.creates = TRY(settings_.disk->list()).empty();
  } else if (settings_.data_folder) {
    disk::Folder& folder = data_folder_.emplace(TRY(disk::Folder::claim(*settings_.data_folder)));
    if (folder.format() < disk::kFormatVersion) TRY(upgrade::upgrade_folder(folder, clock, options));
    own_disk_ = TRY(disk::open_real_file_system(folder.store_path()));
    options.creates = folder.is_new();
  } else {
    own_disk_ = std::make_unique<disk::MemoryFileSystem>();
    options.creates = true;
  }
  store_ = TRY(store::Store::open(own_disk_ ? *own_disk_ : *settings_.disk, clock, options));
  return data_folder_ ? data_folder_->finish_opening() : Result<>();
}

Result<> Node::open_replica(Clock& clock, const query::Environment& environment) {
  // Memory has nothing to sync, so a write need not wait for the thread that would.
  const bool is_in_memory = !settings_.data_folder && settings_.disk == nullptr;
  const auto has_room = [this] {
    return budget_.used() < memory().traffic() / 4 && backlogs_->largest() < memory().largest_message() / 4;
  };
  replica_ = TRY(replica::Replica::open(*store_, clock, environment.random,
                                        {.sync = is_in_memory ? replica::SyncMode::kPeriodic : settings_.sync,
                                         .base_schema = system_keyspaces(environment),
                                         .large_reads = memory().large_reads(),
                                         .has_room_for_large_result = has_room,
                                         .longest_wait_for_room = settings_.cluster.timeouts.read * 3 / 5,
                                         .changes_kept_for = settings_.changes_kept_for}));
  router_.attach(*replica_);
  return {};
}

Result<> Node::open_keeper(Clock& clock) {
  view_loops_ = TRY(ViewLoops::on(settings_.loops));
  const auto cluster = [this] { return router_.is_alone() ? nullptr : &router_.cluster(); };
  keeper_ = std::make_unique<views::Keeper>(views::Foundation{router_, *replica_, clock, cluster},
                                            view_loops_->schedulers());
  system_.keeper = keeper_.get();
  return {};
}

Result<> Node::open_links() {
  const auto add = [&](std::shared_ptr<net::EventLoop> loop, LinkPurpose purpose,
                       std::shared_ptr<Backlogs> backlogs) {
    const std::size_t number = links_.size();
    links_.push_back(std::make_unique<Links>(
        std::move(loop),
        Links::Options{
            purpose, settings_.node_tls, std::move(backlogs), memory().most_connections(),
            [this, number](BytesView message, cluster::LinkId link) {
              cluster_->receive(number, message, link);
            },
            [this, number](const std::string& endpoint) { cluster_->note_unreachable(number, endpoint); }}));
  };
  // Control has a thread, connections and backlogs of its own, so that no load holds a ping up.
  add(TRY(net::EventLoop::start("cluster")), LinkPurpose::kControl,
      std::make_shared<Backlogs>(memory().largest_message()));
  for (const std::shared_ptr<net::EventLoop>& loop : settings_.loops)
    add(loop, LinkPurpose::kData, backlogs_);
  return {};
}

Result<> Node::start_cluster(Clock& clock) {
  const bool is_member = replica_->was_member() || !settings_.cluster.seeds.empty();
  if (is_member && must_stay_alone(settings_))
    return fail(ErrorCode::kConfiguration,
                "--any-replication and --test-controls are for a node that is in no cluster");
  if (is_member) router_.stop_serving_alone();
  TRY(open_links());
  cluster::Listener listener{.on_founding = [this] { router_.stop_serving_alone(); },
                             .on_status =
                                 [this](const cluster::StatusPtr& before, const cluster::StatusPtr& after) {
                                   if (!before) return;
                                   for (const protocol::Notice& event : events_between(*before, *after))
                                     announce(event);
                                 },
                             .own_traces = std::bind_front(&RecentTraces::find, &system_.traces),
                             .on_receipts = std::bind_front(&views::Keeper::take, keeper_.get()),
                             .on_ready = settings_.on_ready,
                             .on_end = settings_.on_end};
  if (folder_) {
    folder_->describe(settings_.cluster);
    listener.on_trusted = [this] {
      is_folder_trusted_ = true;
      folder_->mark_as_original();
    };
    listener.on_unfit = [this](const Error& reason) {
      is_folder_trusted_ = false;
      folder_->mark_as_unfit(reason, settings_.cluster.replaces);
    };
  }
  std::vector<cluster::Host*> hosts;
  for (const std::unique_ptr<Links>& links : links_) hosts.push_back(links.get());
  Result<> outcome;
  links_.front()->run_and_wait([&] {
    outcome = [&]() -> Result<> {
      cluster_ = TRY(cluster::Cluster::open(settings_.cluster, hosts, *replica_, clock, system_random(),
                                            std::move(listener)));
      router_.attach(*cluster_);
      return {};
    }();
  });
  if (outcome && !is_member && !settings_.cluster.is_seed) settings_.on_ready();
  return outcome;
}

bool Node::is_stranded() const {
  const cluster::StatusPtr status = cluster_ ? cluster_->status() : nullptr;
  return status && status->is_stranded(replica_->identity().host_id);
}

bool Node::has_caught_up() const {
  const cluster::StatusPtr status = cluster_ ? cluster_->status() : nullptr;
  return !status || status->has_caught_up(replica_->identity().host_id);
}

bool Node::announce_stop() {
  const cluster::StatusPtr status = cluster_ ? cluster_->status() : nullptr;
  if (!status || status->view->active().size() < 2) return false;
  cluster_->announce_stop();
  return true;
}

void Node::accept_link(std::unique_ptr<net::Stream> stream, LinkPurpose purpose) {
  if (links_.empty() || must_stay_alone(settings_))
    return log_refused_node(stream->peer(), "This node cannot be in a cluster");
  const auto own = std::ranges::find_if(links_, &Links::is_current);
  Links& links = purpose == LinkPurpose::kData && own != links_.end() ? **own : *links_.front();
  links.accept(std::move(stream), purpose);
}

void Node::on_event(EventListener listener) {
  const std::lock_guard lock(listener_mutex_);
  listener_ = std::move(listener);
}

void Node::announce(const protocol::Notice& event) {
  const std::lock_guard lock(listener_mutex_);
  if (listener_) listener_(event);
}

}  // namespace sibila::node
