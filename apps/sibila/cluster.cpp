#include <iostream>
#include <ranges>

#include <sys/file.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "commands.h"
#include "init_scripts.h"
#include "lifecycle.h"
#include "local_node.h"
#include "net/listener.h"
#include "node/links.h"
#include "security_options.h"
#include "tools/output_file.h"

namespace sibila::app {
namespace {

constexpr int kMostLocalNodes = 50;
constexpr std::size_t kLocalSeeds = 3;

struct ClusterArguments {
  std::string nodes = "3";
  std::string data = "cluster-data";
  bool is_ephemeral = false;
  std::string listen = "127.0.0.1";
  std::uint16_t port = 9042;
  std::vector<std::string> init;
  bool ends_with_parent = false;
  bool is_knowingly_open = false;
  bool heals = true;
  std::string password_file;
  int number = 0;
};

/// The data centre of each node.
Result<std::vector<std::string>> parse_nodes(std::string_view text) {
  std::vector<std::string> centres;
  for (const auto part : std::views::split(text, ',')) {
    const std::string_view group(part.begin(), part.end());
    const std::size_t colon = group.rfind(':');
    const int count = parse_integer<int>(group.substr(colon + 1)).value_or(0);
    if (count < 1 || colon == 0 || count > kMostLocalNodes - std::ssize(centres))
      return invalid("--nodes is a number up to {}, or data centres such as dc1:3,dc2:3", kMostLocalNodes);
    centres.insert(centres.end(), static_cast<std::size_t>(count),
                   colon == std::string_view::npos ? "datacenter1" : std::string(group.substr(0, colon)));
  }
  if (centres.empty()) return invalid("--nodes is empty");
  return centres;
}

/// On loopback each node has the next address, since that is what every driver copes with. Any other address
/// is the machine's one, so there each has the next port.
Result<std::vector<net::Endpoint>> place_nodes(const ClusterArguments& arguments, std::size_t count) {
  const std::optional<Bytes> first = net::parse_address(arguments.listen);
  if (!first)
    return invalid("--listen takes an address such as 127.0.0.1 or 0.0.0.0, not '{}'", arguments.listen);
  const bool has_addresses = first->size() == 4 && net::is_loopback(arguments.listen);
  const std::size_t start = has_addresses ? static_cast<std::uint8_t>(first->back()) : arguments.port;
  if (start + count > (has_addresses ? UINT8_MAX : UINT16_MAX))
    return invalid("There is no room for {} nodes from that {}", count, has_addresses ? "address" : "port");

  const std::unique_ptr<net::EventLoop> loop = TRY(net::EventLoop::start("probe"));
  std::vector<std::unique_ptr<net::Listener>> probes;
  std::vector<net::Endpoint> endpoints;
  for (std::size_t i = 0; i < count; ++i) {
    net::Endpoint next{arguments.listen, static_cast<std::uint16_t>(arguments.port + i)};
    if (has_addresses) {
      next.host = net::format_address(first->substr(0, 3) + static_cast<char>(start + i));
      next.port = i == 0 ? arguments.port : endpoints.front().port;
    }
    if (arguments.port == 0 && (i == 0 || !has_addresses))
      next.port = probes.emplace_back(TRY(net::Listener::bind(*loop, {next.host, 0})))->endpoint().port;
    endpoints.push_back(std::move(next));
  }
  return endpoints;
}

/// Where this machine reaches a node that listens there.
std::string dialled(net::Endpoint endpoint) {
  if (endpoint.host == "0.0.0.0") endpoint.host = "127.0.0.1";
  if (endpoint.host == "::") endpoint.host = "::1";
  return net::to_string(endpoint);
}

/// A cluster that has had passwords keeps them. Its nodes share a certificate, which is made here.
Result<std::vector<std::string>> security_options(const ClusterArguments& arguments) {
  namespace fs = std::filesystem;
  if (arguments.is_knowingly_open) return std::vector<std::string>{"--no-auth"};
  const fs::path certificate = fs::absolute(arguments.data) / "node.pem";
  if (!fs::exists(certificate)) {
    if (arguments.password_file.empty() && std::getenv(kPasswordVariable) == nullptr)
      return std::vector<std::string>();
    const std::string pem = TRY(net::make_self_signed(node::kNodeName));
    const mode_t usual = ::umask(S_IRWXG | S_IRWXO);
    const Result<> written = write_file(certificate, pem);
    ::umask(usual);
    TRY(written);
  }
  std::vector<std::string> options{"--auth", "--node-cert", certificate};
  if (!arguments.password_file.empty())
    options.insert(options.end(), {"--superuser-password-file", fs::absolute(arguments.password_file)});
  return options;
}

/// Makes the folder. No other `sibila cluster` runs on it while what this gives is open.
Result<tools::File> claim_folder(const std::filesystem::path& folder) {
  if (std::filesystem::exists(folder / "FORMAT"))
    return invalid("{} holds the data of one node. A cluster needs a folder of its own", folder.string());
  std::filesystem::create_directories(folder);
  tools::File lock(std::fopen(folder.c_str(), "re"), std::fclose);
  if (!lock) return tools::cannot("open", folder);
  if (::flock(::fileno(lock.get()), LOCK_EX | LOCK_NB) != 0)
    return fail(ErrorCode::kIo, "{} is in use by another `sibila cluster`", folder.string());
  return lock;
}

Result<std::vector<LocalNode>> lay_out(const ClusterArguments& arguments,
                                       std::span<const std::string> centres,
                                       std::span<const net::Endpoint> endpoints) {
  const int count = static_cast<int>(centres.size());
  if (LocalNode(arguments.data, count + 1).exists())
    return invalid("{} holds a cluster of more than {} nodes", arguments.data, count);
  std::vector<std::string> seeds;
  for (const net::Endpoint& seed : endpoints.first(std::min(endpoints.size(), kLocalSeeds)))
    seeds.push_back(dialled(seed));
  const std::vector<std::string> security = TRY(security_options(arguments));
  std::vector<LocalNode> nodes;
  for (int number = 1; number <= count; ++number) {
    const net::Endpoint& own = endpoints[number - 1];
    std::vector<std::string> options{"--listen", own.host,
                                     "--port",   std::to_string(own.port),
                                     "--seeds",  join(seeds, ","),
                                     "--dc",     centres[number - 1],
                                     "--memory", "256M"};
    options.insert(options.end(), security.begin(), security.end());
    if (!arguments.heals) options.emplace_back("--no-healing");
    // Only one node of an address can have the port that they all inherit.
    if (number > 1 && own.host == endpoints.front().host && std::getenv("SIBILA_ADMIN_PORT") != nullptr)
      options.insert(options.end(), {"--admin-port", "0"});
    if (arguments.is_ephemeral) options.emplace_back("--ephemeral");
    TRY(nodes.emplace_back(arguments.data, number).save_arguments(options));
  }
  return nodes;
}

/// Only when all nodes are there to take their copies.
Result<> initialise_cluster(const ClusterArguments& arguments, const std::string& url,
                            std::span<const InitScript> scripts) {
  const auto log_in = [&]() -> Result<Session> {
    Options options{.consistency = Consistency::kAll, .discovers_nodes = false};
    if (const auto password =
            arguments.is_knowingly_open ? std::nullopt : TRY(first_password(arguments.password_file))) {
      options.username = kFirstSuperuser;
      options.password = *password;
    }
    return connect(url, options);
  };
  return run_init_scripts(scripts, {.connect = log_in, .data_folder = arguments.data});
}

/// False if a signal comes first.
Result<bool> start_all(std::span<LocalNode> nodes, LocalNode::Launch how, Lifecycle& lifecycle) {
  for (LocalNode& node : nodes) TRY(node.launch(how));
  while (!lifecycle.ends_within(std::chrono::milliseconds(5))) {
    bool are_ready = true;
    for (LocalNode& node : nodes) are_ready = TRY(node.is_ready()) && are_ready;
    if (are_ready) return true;
  }
  return false;
}

Result<> run_cluster(const ClusterArguments& arguments) {
  Lifecycle lifecycle;
  if (arguments.ends_with_parent) lifecycle.end_with_parent();
  std::signal(SIGCHLD, SIG_IGN);
  const std::vector<InitScript> scripts = TRY(read_init_scripts(arguments.init));
  const std::vector<std::string> centres = TRY(parse_nodes(arguments.nodes));
  const std::vector<net::Endpoint> endpoints = TRY(place_nodes(arguments, centres.size()));
  const tools::File lock = TRY(claim_folder(arguments.data));
  const LocalNode::Launch how{.is_new_cluster = !holds_local_nodes(arguments.data),
                              .ends_with_parent = arguments.ends_with_parent};
  std::vector<LocalNode> nodes = TRY(lay_out(arguments, centres, endpoints));
  const Result<> outcome = [&]() -> Result<> {
    if (!TRY(start_all(nodes, how, lifecycle))) return {};
    const std::string url = "cql://" + dialled(endpoints.front());
    TRY(initialise_cluster(arguments, url, scripts));
    lifecycle.print_ready_line(url);
    std::cerr << fmt::format("Nodes 1 to {} are on {} to {}, with their {} in {}. Ctrl-C stops them all.\n",
                             nodes.size(), net::to_string(endpoints.front()),
                             net::to_string(endpoints.back()),
                             arguments.is_ephemeral ? "logs" : "data and logs", arguments.data);
    lifecycle.await_end();
    return {};
  }();
  for (const LocalNode& node : nodes) node.ask_to_stop();
  for (const LocalNode& node : nodes) node.await_stop();
  return outcome;
}

/// Its logs are in a folder of their own, which goes with it.
Result<> run_ephemeral_cluster(ClusterArguments arguments) {
  arguments.data = std::filesystem::temp_directory_path() / "sibila-cluster-XXXXXX";
  if (::mkdtemp(arguments.data.data()) == nullptr) return tools::cannot("make", arguments.data);
  const Result<> outcome = run_cluster(arguments);
  std::filesystem::remove_all(arguments.data);
  return outcome;
}

Result<> act_on_one(const ClusterArguments& arguments, bool starts) {
  LocalNode node(arguments.data, arguments.number);
  if (!node.exists())
    return invalid("There is no node {} in {}; --data names the cluster's folder", arguments.number,
                   arguments.data);
  if (starts) {
    Lifecycle lifecycle;
    TRY(start_all({&node, 1}, {}, lifecycle));
  } else {
    node.ask_to_stop();
    node.await_stop();
  }
  return {};
}

}  // namespace

Action define_cluster(CLI::App& command) {
  const auto arguments = std::make_shared<ClusterArguments>();
  command.add_option("--nodes", arguments->nodes, "How many, or data centres such as dc1:3,dc2:3")
      ->capture_default_str();
  CLI::Option* data = command.add_option("--data", arguments->data, "The folder for their data and logs")
                          ->capture_default_str();
  command.add_flag("--ephemeral", arguments->is_ephemeral, "Keep the data in memory, and lose it at the end")
      ->excludes(data);
  command
      .add_option("--listen", arguments->listen,
                  "The first node's address. The others take the next ones on 127.x, or else the next ports")
      ->capture_default_str();
  command.add_option("--port", arguments->port, "The first node's; 0 picks a free one")
      ->capture_default_str();
  command.add_option(
      "--init", arguments->init,
      "CQL scripts, or folders of migrations, run once for each cluster before the ready line");
  command.add_flag("--end-with-parent", arguments->ends_with_parent,
                   "Stop all the nodes when the process that started this one ends");
  command.add_flag_callback(
      "--no-healing", [arguments] { arguments->heals = false; },
      "No hints and no repair but `sibila repair`, so that a stale read can be seen");
  CLI::Option* password = command.add_option(
      "--superuser-password-file", arguments->password_file,
      fmt::format("Ask for passwords; this is the first, for admin. Or set {}", kPasswordVariable));
  command
      .add_flag("--no-auth", arguments->is_knowingly_open,
                "Let whoever reaches the ports do anything, even from afar")
      ->excludes(password);
  command.require_subcommand(0, 1);
  CLI::App* stop = command.add_subcommand("stop", "Stop one node");
  CLI::App* start = command.add_subcommand("start", "Start it again");
  command.footer(R"(Examples:
  sibila cluster --nodes 3
  sibila cluster --nodes lima:3,cusco:3 --data two-sites
  sibila cluster --ephemeral --port 0 --init schema.cql
  sibila cluster stop 3)");
  stop->footer("Examples:\n  sibila cluster stop 3\n  sibila cluster stop 4 --data two-sites");
  start->footer("Examples:\n  sibila cluster start 3\n  sibila cluster start 4 --data two-sites");
  for (CLI::App* verb : {stop, start})
    verb->fallthrough()->add_option("N", arguments->number, "Its number, from 1")->required();
  return [arguments, stop, start] {
    if (stop->parsed() || start->parsed()) return act_on_one(*arguments, start->parsed());
    return arguments->is_ephemeral ? run_ephemeral_cluster(*arguments) : run_cluster(*arguments);
  };
}

}  // namespace sibila::app
