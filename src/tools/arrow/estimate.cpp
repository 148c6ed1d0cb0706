#include "tools/arrow/estimate.h"

#include <algorithm>

#include "ring/token.h"

namespace sibila::tools::arrow {

Result<std::int64_t> estimate_rows(Session& session, const files::Table& table) {
  constexpr std::int32_t kSampleRows = 5000;
  // A partition that fills the sample may have any size. Too high a guess costs little, and too low one
  // memory.
  constexpr double kSamplesInLargePartition = 100;
  constexpr double kTokens = 0x1p64;
  constexpr double kMostRows = 1e15;

  const Prepared select =
      TRY(session.prepare(fmt::format("SELECT {} FROM {}", table.token_call(), table.name()),
                          {.consistency = Consistency::kLocalOne, .page_size = kSampleRows}));
  const Rows sample = TRY(session.execute(select.bind()));
  if (sample.paging_state().empty()) return std::ssize(sample);
  if (sample.empty()) return invalid("The first page has no rows");
  const auto first = TRY(sample[0].get<ring::Token>(0));
  const auto last = TRY(sample[sample.size() - 1].get<ring::Token>(0));
  const double share_of_ring =
      (static_cast<double>(last) - static_cast<double>(ring::kMinToken) + 1) / kTokens;
  const double rows = static_cast<double>(sample.size()) * (first == last ? kSamplesInLargePartition : 1);
  return static_cast<std::int64_t>(std::min(rows / share_of_ring, kMostRows));
}

}  // namespace sibila::tools::arrow
