#include "base/text.h"
#include "session/access.h"
#include "tools/copy/describe.h"
#include "tools/copy/writer.h"
#include "types/scalar.h"

namespace sibila::tools::copy {
namespace {

/// The counters of a row, or the static ones.
struct CounterGroup {
  std::size_t first = 0;
  std::size_t end = 0;
  Prepared read;  ///< Takes the key.
  Prepared add;   ///< Takes a step for each counter, and the key.
};

class CounterWriter final : public TableWriter {
 public:
  CounterWriter(const Side& to, const Table& table) : to_(to), table_(table) {}

  Result<> prepare() {
    statics_ = TRY(prepare_group(table_.key_size, table_.statics_end, true));
    regulars_ = TRY(prepare_group(table_.statics_end, table_.columns.size(), false));
    return {};
  }

  /// Whatever it adds to is read again, so that a step that arrived late is found and taken back.
  Result<> write(const Page& page) const override {
    constexpr int kMostRounds = 4;
    std::vector<const Entry*> unsettled;
    for (const Entry& entry : page.entries) unsettled.push_back(&entry);
    for (int round = 0; !unsettled.empty(); ++round) {
      const std::vector<Result<Rows>> held = read(unsettled);
      std::vector<const Entry*> changed;
      std::vector<Statement> steps;
      for (std::size_t i = 0; i < unsettled.size(); ++i) {
        const Entry& entry = *unsettled[i];
        const Rows row = TRY(held[i]);
        std::optional<Statement> step = step_towards(entry, row);
        if (!step) continue;
        if (round == kMostRounds || (round > 0 && lacks_any(entry, row))) {
          return invalid(
              "The counters where {} do not keep the source's values: they are being written, or have "
              "been deleted there. A deleted counter needs its table truncated",
              describe_key(table_, page, entry));
        }
        changed.push_back(&entry);
        steps.push_back(*std::move(step));
      }
      for (const Result<Rows>& outcome : to_.session.execute_all(std::move(steps))) TRY(outcome);
      unsettled = std::move(changed);
    }
    return {};
  }

  bool reads_first() const override { return true; }

 private:
  Result<CounterGroup> prepare_group(std::size_t first, std::size_t end, bool is_static) const {
    if (first == end) return CounterGroup();
    std::vector<std::string> additions;
    for (std::size_t i = first; i < end; ++i)
      additions.push_back(fmt::format("{0} = {0} + ?", table_.columns[i].cql));
    const std::string name = qualified(to_, table_.name);
    const std::string where = table_.where(is_static);
    // A step that timed out may be on one replica alone, where a quorum would miss it.
    const Prepared select = TRY(to_.session.prepare(
        fmt::format("SELECT {} FROM {} WHERE {} LIMIT 1", table_.names(first, end), name, where),
        {.consistency = to_.consistency.value_or(Consistency::kAll)}));
    return CounterGroup{
        first, end, select,
        TRY(to_.session.prepare(fmt::format("UPDATE {} SET {} WHERE {}", name, join(additions), where),
                                {.consistency = to_.consistency}))};
  }

  const CounterGroup& group_of(const Entry& entry) const { return entry.is_static ? statics_ : regulars_; }

  std::vector<Result<Rows>> read(std::span<const Entry* const> entries) const {
    std::vector<Statement> reads;
    for (const Entry* entry : entries)
      reads.push_back(session::Access::bind_encoded(group_of(*entry).read, encode_key(*entry)));
    return to_.session.execute_all(std::move(reads));
  }

  /// Unsigned, since counters wrap around.
  static std::optional<std::uint64_t> count(std::optional<BytesView> value) {
    if (!value || value->empty()) return std::nullopt;
    return static_cast<std::uint64_t>(types::decode_integer(*value));
  }

  std::optional<std::uint64_t> held_count(const Entry& entry, const Cell& cell, const Rows& held) const {
    if (held.empty()) return std::nullopt;
    return count(session::Access::answer(held).cell(0, cell.column - group_of(entry).first));
  }

  bool lacks_any(const Entry& entry, const Rows& held) const {
    return std::ranges::any_of(entry.cells, [&](const Cell& cell) { return !held_count(entry, cell, held); });
  }

  /// Nothing if the destination has the entry's values already. A step of 0 turns a null into 0.
  std::optional<Statement> step_towards(const Entry& entry, const Rows& held) const {
    const CounterGroup& group = group_of(entry);
    std::vector<std::optional<std::uint64_t>> steps(group.end - group.first);
    for (const Cell& cell : entry.cells) {
      const std::uint64_t wanted = count(cell.value).value_or(0);
      const std::optional<std::uint64_t> found = held_count(entry, cell, held);
      if (found != wanted) steps[cell.column - group.first] = wanted - found.value_or(0);
    }
    if (std::ranges::none_of(steps, [](const auto& step) { return step.has_value(); })) return std::nullopt;
    Bytes values;
    for (const std::optional<std::uint64_t>& step : steps)
      step ? append_value(values, big_endian(*step)) : append_unset(values);
    values += encode_key(entry);
    return session::Access::bind_encoded(group.add, std::move(values));
  }

  const Side& to_;
  const Table& table_;
  CounterGroup statics_;
  CounterGroup regulars_;
};

}  // namespace

Result<std::unique_ptr<TableWriter>> prepare_counter_writer(const Side& to, const Table& table) {
  auto writer = std::make_unique<CounterWriter>(to, table);
  TRY(writer->prepare());
  return writer;
}

}  // namespace sibila::tools::copy
