#include <iostream>

#include "base/log.h"
#include "base/text.h"
#include "simulation/trial.h"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace sibila;
  const bool is_of_copies = argc > 1 && std::string_view(argv[1]) == "copies";
  const int numbers = is_of_copies ? 2 : 1;
  const auto first = parse_integer<std::uint64_t>(argc > numbers ? argv[numbers] : "");
  const auto count = parse_integer<std::uint64_t>(argc > numbers + 1 ? argv[numbers + 1] : "1");
  if (!first || !count) {
    std::cerr << "usage: simulate [copies] FIRST_SEED [COUNT]\n";
    return 2;
  }
  const auto run = is_of_copies ? simulation::run_trial_of_copies : simulation::run_trial;
  const auto run_alone = is_of_copies ? simulation::run_lone_trial_of_copies : simulation::run_lone_trial;
  log::set_level(log::Level::kOff);
  std::uint64_t failed = 0;
  std::uint64_t purged = 0;
  std::uint64_t joined = 0;
  simulation::Verdict total;
  for (std::uint64_t seed = *first; seed < *first + *count; ++seed) {
    simulation::Verdict verdict = run(seed, simulation::Fault::kNone);
    for (const std::string& violation : run_alone(seed, simulation::Fault::kNone).violations)
      verdict.violations.push_back(violation + ", on a lone node");
    total = {{},
             total.fingerprint * 31 + verdict.fingerprint,
             std::max(total.nodes, verdict.nodes),
             total.acknowledged + verdict.acknowledged,
             total.epochs + verdict.epochs};
    purged += verdict.has_purged_without_member ? 1 : 0;
    joined += verdict.has_joined_without_member ? 1 : 0;
    if (verdict.violations.empty()) continue;
    ++failed;
    std::cout << "Seed " << seed << ": " << verdict.violations.front() << '\n' << std::flush;
  }
  std::cout << fmt::format(
      "{} of {} seeds failed; {} acknowledged requests, {} epochs, up to {} nodes; fingerprint {:016x}\n",
      failed, *count, total.acknowledged, total.epochs, total.nodes, total.fingerprint);
  std::cout << fmt::format("While a member was away, purging went on in {}, and a join ended in {}\n", purged,
                           joined);
  return failed == 0 ? 0 : 1;
}
