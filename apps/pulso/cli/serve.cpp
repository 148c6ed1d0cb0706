#include <cstdlib>
#include <iostream>
#include <thread>

#include "api/router.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/commands.h"
#include "store/history.h"
#include "store/keys.h"

namespace pulso::cli {
namespace {

constexpr const char* kAdminSetting = "admin_sha256";

struct ServeArguments {
  api::NetworkSettings network;
  std::string listen = "127.0.0.1";
  std::uint16_t port = 8080;
  int wait_seconds = 10;
  bool demo = false;
};

Result<std::unique_ptr<api::Network>> await_network(const ServeArguments& arguments) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(arguments.wait_seconds);
  for (bool has_said = false;; has_said = true) {
    Result<std::unique_ptr<api::Network>> network = api::Network::open(arguments.network);
    if (network || network.error().code != ErrorCode::kConnection ||
        std::chrono::steady_clock::now() >= deadline)
      return network;
    if (!has_said) say(fmt::format("{}. Trying for {} s", network.error().message, arguments.wait_seconds));
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

Result<std::string> admin_digest(store::Work& work) {
  if (const char* given = std::getenv("PULSO_ADMIN_KEY"); given != nullptr && *given != '\0') {
    // Stored, so that the key which it replaces stays dead once the variable is gone.
    TRY(store::replace_setting(work, kAdminSetting, store::digest_of(given)));
    return store::digest_of(given);
  }
  const std::string key = store::make_key();
  std::string digest = TRY(store::claim_setting(work, kAdminSetting, store::digest_of(key)));
  // The notice is for the person at the terminal. Only a digest is stored, so it cannot be given again.
  if (digest == store::digest_of(key))
    say("The admin key, shown only this once (PULSO_ADMIN_KEY replaces it): " + key);
  return digest;
}

Result<> simulate_first_day(api::Network& network, store::Work& work) {
  std::vector<StationPtr> unused;
  for (const StationPtr& station : TRY(network.demo_stations(work))) {
    if (!TRY(store::read_extent(work, *station))) unused.push_back(station);
  }
  TRY(network.simulate(work, unused, 48, std::chrono::minutes(30)));
  return {};
}

Result<> run_server(const ServeArguments& arguments) {
  sibila::allow_many_files();
  // The port is taken first, so that a second Pulso on it makes no folder and no key.
  const std::unique_ptr<http::Server> server = TRY(http::Server::bind(arguments.listen, arguments.port));
  const std::unique_ptr<api::Network> network = TRY(await_network(arguments));
  if (!network->database.notice.empty()) say(network->database.notice);
  store::Work work(network->database);
  if (arguments.demo) TRY(simulate_first_day(*network, work));
  api::Router router(*network, {TRY(admin_digest(work)), server->is_on_loopback()});
  server->run(router, [&] { std::cout << "ready " << server->url() << '\n' << std::flush; });
  return {};
}

}  // namespace

Action define_serve(CLI::App& command) {
  const auto arguments = std::make_shared<ServeArguments>();
  command.add_option("--listen", arguments->listen, "The address to listen on")
      ->capture_default_str()
      ->envname("PULSO_LISTEN");
  command.add_option("--port", arguments->port, "0 picks a free one")->capture_default_str()->envname("PORT");
  command.add_flag("--demo", arguments->demo,
                   "Simulate a day for each demo station that has never had a reading");
  command.add_option("--wait", arguments->wait_seconds, "Seconds to wait at the start for a database server")
      ->check(CLI::Range(0, 86400))
      ->capture_default_str();
  for (std::size_t i = 0; i < kExtremes.size(); ++i) {
    const ExtremeInfo& info = kExtremes[i];
    command
        .add_option(fmt::format("--{}-threshold", info.option), arguments->network.thresholds[i],
                    fmt::format("A station is listed on a day that reaches this, in {}", info.unit))
        ->check([](const std::string& text) {
          return http::parse_decimal(text) ? "" : "give a number such as 2.5";
        })
        ->capture_default_str()
        ->envname(fmt::format("PULSO_{}_THRESHOLD", sibila::to_upper(info.option)))
        ->group("Extremes");
  }
  define_network(command, arguments->network);
  command.footer(R"(The admin key is PULSO_ADMIN_KEY, or else is made and shown at the first start.

Examples:
  pulso serve --demo
  pulso serve --db cql://127.0.0.1 --listen 0.0.0.0 --retention-days 365)");
  return [arguments] { return run_server(*arguments); };
}

}  // namespace pulso::cli
