// A total is never adjusted by a difference: it is added up again from its members. So that this costs little
// in a large group, the members form a tree by their hashes. A branch with too many is split into 16, each of
// which keeps a partial total, and a change adds up only the branches above it:
//
//     group "Lima"          the view's row = the sum of 16 partial totals
//       branch 0x3          split: the sum of 16 more
//         branch 0x3A       the sum of its 90 members, whose hashes start with 3A
//
// Each branch is refreshed as a row is (see refresh.cpp): read its last version, record a higher one, read
// what it is made of, and publish.
//
// **Once a branch is marked as split, no change below it skips its children.** A refresh that saw no mark
// began before the mark was stored, and whoever completes the split adds up all the children after that.
#include "views/totals.h"

#include "schema/ledger.h"
#include "views/ledger.h"
#include "views/partial.h"
#include "views/refresh.h"

namespace sibila::views {
namespace {

constexpr int kBitsPerLevel = 4;
constexpr std::uint64_t kChildren = 1 << kBitsPerLevel;
constexpr int kDeepest = 64 / kBitsPerLevel;

/// The members whose hashes start with the same `depth` digits.
struct Branch {
  std::uint64_t last() const {
    return depth == kDeepest ? first : first | UINT64_MAX >> (depth * kBitsPerLevel);
  }
  bool contains(std::uint64_t hash) const { return first <= hash && hash <= last(); }
  Branch child(std::uint64_t digit) const {
    return {depth + 1, first | digit << (64 - (depth + 1) * kBitsPerLevel)};
  }
  /// The children of one branch sort together.
  Bytes name() const { return static_cast<char>(depth) + big_endian(first); }

  int depth = 0;
  std::uint64_t first = 0;
};

enum class Split : char { kNo, kUnderWay, kDone };
// What follows a branch's name in its two entries.
constexpr char kVersionTag = 0;
constexpr char kSplitTag = 1;

struct BranchState {
  Timestamp latest = 0;
  Split split = Split::kNo;
};

/// The least entry after all that start with these bytes. Nothing if there is none.
std::optional<Bytes> entry_after(Bytes prefix) {
  while (prefix.ends_with('\xFF')) prefix.pop_back();
  if (prefix.empty()) return std::nullopt;
  ++prefix.back();
  return prefix;
}

class GroupRefresh {
 public:
  GroupRefresh(Tables& tables, const KeptView& view, const RowKey& group,
               std::span<const std::uint64_t> changed)
      : tables_(tables), view_(view), group_(group), changed_(changed) {}

  /// With `is_whole`, all of its members count as changed.
  Async<> refresh(Branch branch, bool is_whole) {
    while (true) {
      BranchState state = co_await read_state(branch);
      const bool is_split = state.split != Split::kNo;
      if (is_split) {
        co_await refresh_children(branch, is_whole || state.split == Split::kUnderWay);
        state = co_await read_state(branch);
      }
      const Duration began = tables_.runtime.now();
      const Timestamp version = tables_.version_above(state.latest);
      co_await put_state(branch, kVersionTag, version, std::nullopt);
      const Rows parts = co_await (is_split ? read_partials(branch) : read_members(branch));
      if (is_split || parts.size() <= tables_.foundation.most_members_of_branch || branch.depth == kDeepest) {
        co_await check_publishable(tables_, view_, began);
        co_return co_await publish(branch, parts, version, is_split).attempt();
      }
      co_await put_state(branch, kSplitTag, version, Split::kUnderWay);
    }
  }

 private:
  LedgerKey key(Subject subject, Bytes entry) const {
    return {group_.partition, subject_of(subject, group_.clustering), std::move(entry)};
  }

  model::Read read_of_entries(Subject subject, BytesView first, const Bytes& last) const {
    return read_of_subject(view_, group_.partition, subject_of(subject, group_.clustering), first,
                           entry_after(last));
  }

  Async<Rows> read_members(Branch branch) {
    return tables_.read(
        read_of_entries(Subject::kMember, big_endian(branch.first), big_endian(branch.last())),
        branch.depth == kDeepest ? SIZE_MAX : tables_.foundation.most_members_of_branch + 1);
  }

  Async<Rows> read_partials(Branch branch) {
    return tables_.read(
        read_of_entries(Subject::kPartial, branch.child(0).name(), branch.child(kChildren - 1).name()),
        kChildren + 1);
  }

  Async<BranchState> read_state(Branch branch) {
    model::Read read = read_of_entries(Subject::kBranch, branch.name(), branch.name());
    read.shows_markers = true;
    BranchState state;
    for (const model::RowCopy& entry : co_await tables_.read(std::move(read), SIZE_MAX)) {
      const model::CellView& marker = entry.view().cells.back();
      state.latest = std::max(state.latest, marker.timestamp);
      const BytesView* mark = model::find_value(entry.view().cells, schema::kLedgerValue);
      if (mark == nullptr) continue;
      // The mark expires after the last member. Near that time, a node whose clock is ahead may not have seen
      // it.
      const bool is_certain = marker.expires_at > tables_.now() + kLedgerMargin / 2;
      state.split =
          is_certain && mark->starts_with(static_cast<char>(Split::kDone)) ? Split::kDone : Split::kUnderWay;
    }
    co_return state;
  }

  Async<> put_state(Branch branch, char tag, Timestamp version, std::optional<Split> split) {
    Changes changes(tables_.now());
    add_state(changes, branch, tag, version, split, 0);
    co_return co_await tables_.write(changes).attempt();
  }

  void add_state(Changes& changes, Branch branch, char tag, Timestamp version, std::optional<Split> split,
                 Seconds lasts_until) const {
    const Bytes mark(1, static_cast<char>(split.value_or(Split::kNo)));
    put_in_ledger(changes, view_, key(Subject::kBranch, branch.name() + tag), version,
                  ledger_expiry(lasts_until, version), split ? std::optional<BytesView>(mark) : std::nullopt);
  }

  Async<> refresh_children(Branch branch, bool is_whole) {
    std::vector<Async<>> refreshing;
    for (std::uint64_t digit = 0; digit < kChildren; ++digit) {
      const Branch child = branch.child(digit);
      const auto is_inside = [&](std::uint64_t hash) { return child.contains(hash); };
      if (!is_whole && std::ranges::none_of(changed_, is_inside)) continue;
      // Only the first level goes side by side, so that a large tree is never all under way at once.
      if (branch.depth > 0) {
        co_await refresh(child, is_whole);
      } else {
        refreshing.push_back(refresh(child, is_whole));
      }
    }
    co_return co_await tables_.run_all(std::move(refreshing)).attempt();
  }

  Async<> publish(Branch branch, const Rows& parts, Timestamp version, bool is_split) {
    PartialTotal total(view_);
    for (const model::RowCopy& part : parts) co_await total.add(part.view());
    Changes changes(tables_.now());
    if (is_split) add_state(changes, branch, kSplitTag, version, Split::kDone, total.expires_at());
    if (branch.depth == 0) {
      co_await add_view_row(changes, total, version);
    } else if (total.is_empty()) {
      erase_in_ledger(changes, view_, key(Subject::kPartial, branch.name()), version);
    } else {
      put_in_ledger(changes, view_, key(Subject::kPartial, branch.name()), version, total.expires_at(),
                    co_await total.encode());
    }
    co_return co_await tables_.write(changes).attempt();
  }

  Result<> add_view_row(Changes& changes, PartialTotal& total, Timestamp version) const {
    if (total.is_empty()) {
      changes.erase_row(view_.table, group_.partition, group_.clustering, version);
      return {};
    }
    model::RowWrite& row = changes.put_row(
        view_.table, group_.partition, {group_.clustering, total.originals()}, version, total.expires_at());
    for (std::size_t output = 0; output < view_.columns.size(); ++output) {
      const schema::Column& column = *view_.columns[output];
      if (column.is_key()) continue;
      if (const query::Value value = TRY(total.result(output))) {
        changes.put_cell(row, column.id, std::nullopt, changes.keep(*value), total.expires_at());
      } else {
        changes.clear_column(row, column);
      }
    }
    return {};
  }

  Tables& tables_;
  const KeptView& view_;
  const RowKey& group_;
  std::span<const std::uint64_t> changed_;
};

Async<> refresh_group(Tables& tables, const KeptView& view, const Groups::value_type& group) {
  GroupRefresh refresh(tables, view, group.first, group.second);
  co_return co_await refresh.refresh({}, false).attempt();
}

}  // namespace

Async<> refresh_totals(Tables& tables, const KeptView& view, const Groups& groups) {
  for (auto next = groups.begin(); next != groups.end();) {
    std::vector<Async<>> refreshing;
    for (; next != groups.end() && refreshing.size() < kRowsAtOnce; ++next)
      refreshing.push_back(refresh_group(tables, view, *next));
    co_await tables.run_all(std::move(refreshing));
  }
  co_return {};
}

}  // namespace sibila::views
