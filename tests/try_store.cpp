#include <iostream>
#include <map>

#include "base/log.h"
#include "base/text.h"
#include "store_trials/trials.h"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace sibila;
  using namespace sibila::store::trials;
  struct Trial {
    const char* checks;
    Result<std::uint64_t> (*run)(std::uint64_t seed);
  };
  const std::map<std::string_view, Trial> trials{
      {"model", {"reads", [](std::uint64_t seed) { return run_model_trial(seed); }}},
      {"power", {"power cuts", [](std::uint64_t seed) { return run_power_trial(seed); }}},
      {"damage", {"damaged folders", [](std::uint64_t seed) { return run_damage_trial(seed); }}}};
  const auto trial = trials.find(argc > 1 ? argv[1] : "");
  const auto first = parse_integer<std::uint64_t>(argc > 2 ? argv[2] : "");
  const auto count = parse_integer<std::uint64_t>(argc > 3 ? argv[3] : "1");
  if (trial == trials.end() || !first || !count) {
    std::cerr << "usage: try_store model|power|damage FIRST_SEED [COUNT]\n";
    return 2;
  }
  log::set_level(log::Level::kError);
  std::uint64_t failed = 0;
  std::uint64_t checks = 0;
  for (std::uint64_t seed = *first; seed < *first + *count; ++seed) {
    const Result<std::uint64_t> outcome = trial->second.run(seed);
    checks += outcome.value_or(0);
    if (outcome) continue;
    ++failed;
    std::cout << "Seed " << seed << ": " << outcome.error().message << '\n' << std::flush;
  }
  std::cout << fmt::format("{} of {} seeds failed; {} {}\n", failed, *count, checks, trial->second.checks);
  return failed == 0 ? 0 : 1;
}
