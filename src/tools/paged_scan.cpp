#include "tools/paged_scan.h"

#include <algorithm>

#include "session/access.h"
#include "session/paging.h"

namespace sibila::tools {

Result<Rows> PagedScan::next(std::int64_t most_rows) {
  constexpr std::int64_t kPageBytes = 1 << 20;
  select_.options.page_size = static_cast<std::int32_t>(std::min(page_rows_, most_rows));
  Result<Rows> page = session_.execute(select_);
  if (!page && session::refuses_paging(page.error())) {
    select_.options.page_size = 0;
    page = session_.execute(select_);
  }
  if (!page) {
    page_rows_ = std::max<std::int64_t>(page_rows_ / 8, 1);
    return page;
  }
  select_.options.paging_state = page->paging_state();
  is_done_ = page->paging_state().empty();
  const std::int64_t bytes = std::ssize(session::Access::answer(*page).rows.data);
  page_rows_ = std::clamp<std::int64_t>(kPageBytes * std::ssize(*page) / (bytes + 1), 1, kMostRows);
  return page;
}

}  // namespace sibila::tools
