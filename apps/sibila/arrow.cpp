#include "tools/arrow/arrow.h"

#include <unistd.h>

#include "commands.h"
#include "streams.h"

namespace sibila::app {

Action define_arrow(CLI::App& command) {
  const auto target = std::make_shared<Target>();
  const auto settings = std::make_shared<tools::arrow::Settings>();
  target->define(command);
  command.get_option("TARGET")->check(Target::check_exists);
  command.add_option("--scale", settings->scale, "Digits after the point, in every decimal")
      ->check(CLI::Range(0, tools::arrow::kDecimalDigits))
      ->capture_default_str();
  command.add_option("--as-text", settings->text_columns, "A column to give as text; may be repeated")
      ->allow_extra_args(false);
  command.add_option("--jobs", settings->jobs, "Token ranges of a table to read at once")
      ->check(CLI::Range(1, 64))
      ->capture_default_str();
  add_consistency(command, "--consistency", settings->consistency)->group("Connection");
  command.footer(
      "The Python package runs this, with a socket for standard input on which it asks for streams.\n\n"
      "Examples:\n"
      "  python -m sibiladb sql cql://127.0.0.1 'SELECT count(*) FROM shop.orders'  # runs "
      "sibila arrow");
  return [target, settings]() -> Result<> {
    if (!std::filesystem::is_socket("/dev/stdin"))
      return invalid("This serves the Python package. Run: python -m sibiladb sql TARGET QUERY");
    Session session = TRY(target->connect());
    std::cout << fmt::format("ready {}\n", session.keyspace());
    TRY(flush_output());
    return tools::arrow::serve_streams(session, *settings, STDIN_FILENO);
  };
}

}  // namespace sibila::app
