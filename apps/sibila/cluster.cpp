#include <iostream>
#include <ranges>

#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "commands.h"
#include "happenings.h"
#include "local_node.h"
#include "net/listener.h"
#include "node/links.h"
#include "security_options.h"

namespace sibila::app {
namespace {

constexpr int kMostLocalNodes = 50;
constexpr int kLocalSeeds = 3;

struct ClusterArguments {
  std::string nodes = "3";
  std::string data = "cluster-data";
  std::uint16_t port = 9042;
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

Result<std::uint16_t> free_port() {
  const std::unique_ptr<net::EventLoop> loop = TRY(net::EventLoop::start("probe"));
  return TRY(net::Listener::bind(*loop, {"127.0.0.1", 0}))->endpoint().port;
}

/// A cluster that has had passwords keeps them. Its nodes share a certificate, which is made here.
Result<std::vector<std::string>> security_options(const ClusterArguments& arguments) {
  namespace fs = std::filesystem;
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

Result<std::vector<LocalNode>> lay_out(const ClusterArguments& arguments, std::uint16_t port) {
  const std::vector<std::string> centres = TRY(parse_nodes(arguments.nodes));
  const int count = static_cast<int>(centres.size());
  if (LocalNode(arguments.data, count + 1).exists())
    return invalid("{} holds a cluster of more than {} nodes", arguments.data, count);
  std::filesystem::create_directories(arguments.data);
  std::vector<std::string> seeds;
  for (int number = 1; number <= std::min(count, kLocalSeeds); ++number)
    seeds.push_back(fmt::format("127.0.0.{}", number));
  const std::vector<std::string> security = TRY(security_options(arguments));
  std::vector<LocalNode> nodes;
  for (int number = 1; number <= count; ++number) {
    std::vector<std::string> options{"--listen", fmt::format("127.0.0.{}", number),
                                     "--port",   std::to_string(port),
                                     "--seeds",  join(seeds, ","),
                                     "--dc",     centres[number - 1],
                                     "--memory", "256M"};
    options.insert(options.end(), security.begin(), security.end());
    if (!arguments.heals) options.emplace_back("--no-healing");
    TRY(nodes.emplace_back(arguments.data, number).save_arguments(options));
  }
  return nodes;
}

/// False if a signal comes first.
Result<bool> start_all(std::span<LocalNode> nodes, bool is_new_cluster, Happenings& happenings) {
  for (LocalNode& node : nodes) TRY(node.launch(is_new_cluster));
  while (!happenings.ends_within(std::chrono::milliseconds(5))) {
    bool are_ready = true;
    for (LocalNode& node : nodes) are_ready = TRY(node.is_ready()) && are_ready;
    if (are_ready) return true;
  }
  return false;
}

Result<> run_cluster(const ClusterArguments& arguments) {
  Happenings happenings;
  std::signal(SIGCHLD, SIG_IGN);
  const std::uint16_t port = arguments.port != 0 ? arguments.port : TRY(free_port());
  const bool is_new_cluster = !LocalNode(arguments.data, 1).exists();
  std::vector<LocalNode> nodes = TRY(lay_out(arguments, port));
  const Result<bool> started = start_all(nodes, is_new_cluster, happenings);
  if (started.value_or(false)) {
    std::cout << "ready cql://127.0.0.1:" << port << '\n' << std::flush;
    std::cerr << fmt::format(
        "Nodes 1 to {0} are on 127.0.0.1 to 127.0.0.{0}, with their data and logs in {1}. Ctrl-C stops them "
        "all.\n",
        nodes.size(), arguments.data);
    happenings.await_end();
  }
  for (const LocalNode& node : nodes) node.ask_to_stop();
  for (const LocalNode& node : nodes) node.await_stop();
  TRY(started);
  return {};
}

Result<> act_on_one(const ClusterArguments& arguments, bool starts) {
  LocalNode node(arguments.data, arguments.number);
  if (!node.exists())
    return invalid("There is no node {} in {}; --data names the cluster's folder", arguments.number,
                   arguments.data);
  if (starts) {
    Happenings happenings;
    TRY(start_all({&node, 1}, false, happenings));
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
  command.add_option("--data", arguments->data, "The folder for their data and logs")->capture_default_str();
  command.add_option("--port", arguments->port, "Of every node; 0 picks a free one")->capture_default_str();
  command.add_flag_callback(
      "--no-healing", [arguments] { arguments->heals = false; },
      "No hints and no repair but `sibila repair`, so that a stale read can be seen");
  command.add_option(
      "--superuser-password-file", arguments->password_file,
      fmt::format("Ask for passwords; this is the first, for admin. Or set {}", kPasswordVariable));
  command.require_subcommand(0, 1);
  CLI::App* stop = command.add_subcommand("stop", "Stop one node");
  CLI::App* start = command.add_subcommand("start", "Start it again");
  command.footer(R"(Examples:
  sibila cluster --nodes 3
  sibila cluster --nodes lima:3,cusco:3 --data two-sites
  sibila cluster stop 3)");
  stop->footer("Examples:\n  sibila cluster stop 3\n  sibila cluster stop 4 --data two-sites");
  start->footer("Examples:\n  sibila cluster start 3\n  sibila cluster start 4 --data two-sites");
  for (CLI::App* verb : {stop, start})
    verb->fallthrough()->add_option("N", arguments->number, "Its number, from 1")->required();
  return [arguments, stop, start] {
    return stop->parsed() || start->parsed() ? act_on_one(*arguments, start->parsed())
                                             : run_cluster(*arguments);
  };
}

}  // namespace sibila::app
