#include <algorithm>
#include <map>
#include <utility>

#include "query/functions/number.h"
#include "query/write/operation.h"
#include "types/composite.h"
#include "types/scalar.h"
#include "types/value.h"

namespace sibila::query {
namespace {

/// Writes the cells of one change.
class CellMaker {
 public:
  CellMaker(std::pmr::vector<model::CellWrite>& cells, const Change& change, const Moment& moment,
            const model::RowView* stored, Scratch& scratch)
      : cells_(cells),
        change_(change),
        type_(*change.column->type),
        moment_(moment),
        stored_(stored),
        scratch_(scratch) {}

  Result<> make() {
    if (change_.kind == Operation::Kind::kSetPart) return set_part();
    if (!type_.is_multi_cell()) return simple();
    if (change_.kind == Operation::Kind::kSet) clear();
    if (!change_.value) return {};
    if (change_.kind == Operation::Kind::kSubtract) {
      remove_elements();
    } else {
      add_elements();
    }
    return {};
  }

 private:
  using Kind = model::CellWrite::Kind;
  using TypeKind = types::TypeKind;

  /// Both must last as long as the cells.
  void put(ValueView element, ValueView value) {
    const model::Stamp stamp = value ? moment_.stamp : model::Stamp{moment_.stamp.timestamp, 0, moment_.now};
    cells_.push_back(
        {value ? Kind::kSet : Kind::kDelete, change_.column->id, element, value.value_or(""), stamp});
  }

  /// An overwrite deletes one microsecond earlier, so that its own elements survive.
  void clear() {
    const Timestamp timestamp = moment_.stamp.timestamp - (change_.is_deletion ? 0 : 1);
    cells_.push_back(
        {.kind = Kind::kClear, .column = change_.column->id, .stamp = {timestamp, 0, moment_.now}});
  }

  std::span<const model::CellView> stored_cells() const {
    return stored_ == nullptr ? std::span<const model::CellView>() : stored_->cells_of(*change_.column);
  }

  /// The list's positions and values, after this statement's earlier operations on it.
  std::map<BytesView, BytesView> list_so_far() const {
    std::map<BytesView, BytesView> list;
    for (const model::CellView& cell : stored_cells()) list.emplace(cell.element, cell.value);
    for (const model::CellWrite& cell : cells_) {
      if (cell.column != change_.column->id) continue;
      if (cell.kind == Kind::kClear) list.clear();
      if (cell.kind == Kind::kDelete) list.erase(*cell.element);
      if (cell.kind == Kind::kSet) list[*cell.element] = cell.value;
    }
    return list;
  }

  Result<> simple() {
    if (change_.kind == Operation::Kind::kSet) {
      put({}, change_.value);
      return Result<>();
    }
    if (type_.kind == TypeKind::kCounter) return increment(change_.kind == Operation::Kind::kAdd);
    const auto stored = stored_cells();
    if (stored.empty() || !change_.value) return {};
    if (!functions::is_number(type_.kind)) {
      put({}, scratch_.keep(Bytes(stored[0].value).append(*change_.value)));
    } else if (!stored[0].value.empty() && !change_.value->empty()) {
      put({}, scratch_.keep(TRY(functions::calculate('+', type_.kind, stored[0].value, *change_.value))));
    }
    return {};
  }

  Result<> increment(bool adds) {
    if (!change_.value || change_.value->empty()) return invalid("Invalid null value for counter increment");
    const std::int64_t step = types::decode_integer(*change_.value);
    if (!adds && step == std::numeric_limits<std::int64_t>::min()) {
      return invalid("The negation of {} overflows supported counter precision (signed 8 bytes integer)",
                     step);
    }
    const BytesView by = scratch_.keep(types::encode_bigint(adds ? step : -step));
    cells_.push_back({Kind::kIncrement, change_.column->id, {}, by, moment_.stamp});
    return {};
  }

  Result<> set_part() {
    if (type_.kind != TypeKind::kList) {
      put(change_.part, change_.value);
      return Result<>();
    }
    const auto stored = list_so_far();
    const std::int64_t index = types::decode_integer(*change_.part);
    if (stored.empty()) {
      return invalid("Attempted to {} a list which is null",
                     change_.is_deletion ? "delete an element from" : "set an element on");
    }
    if (index < 0 || std::cmp_greater_equal(index, stored.size())) {
      return invalid("List index {} out of bound, list has size {}", index, stored.size());
    }
    put(scratch_.keep(std::next(stored.begin(), index)->first), change_.value);
    return {};
  }

  void add_elements() {
    const BytesView value = *change_.value;
    if (type_.kind == TypeKind::kList) {
      add_to_list(types::split_list(value));
    } else if (type_.kind == TypeKind::kSet) {
      for (const BytesView element : types::split_list(value)) put(element, "");
    } else if (type_.kind == TypeKind::kMap) {
      for (const auto& [key, mapped] : types::split_map(value)) put(key, mapped);
    } else {
      std::uint16_t number = 0;
      for (const types::FieldValue& field : types::split_tuple(value)) {
        if (field) put(scratch_.keep(big_endian(number)), field);
        ++number;
      }
    }
  }

  /// A position is the time of the write, counted backwards for a prepend, then the place within the write.
  void add_to_list(std::span<const BytesView> elements) {
    constexpr std::uint64_t kMiddle = std::uint64_t{1} << 63;
    ListOrder& order = moment_.list_order;
    if (!order.time) order.time = order.clock.next_timestamp();
    const auto time = static_cast<std::uint64_t>(*order.time);
    const bool prepends = change_.kind == Operation::Kind::kPrepend;
    std::array<char, 2 * sizeof(std::uint64_t)> position{};
    store_big_endian(position.data(), prepends ? kMiddle - time : kMiddle + time);
    std::uint64_t place = prepends ? kMiddle - order.added - elements.size() : order.added;
    for (const BytesView element : elements) {
      store_big_endian(position.data() + sizeof time, place++);
      put(scratch_.keep({position.data(), position.size()}), element);
    }
    order.added += elements.size();
  }

  void remove_elements() {
    std::vector<BytesView> unwanted = types::split_list(*change_.value);
    if (type_.kind != TypeKind::kList) {
      for (const BytesView element : unwanted) put(element, {});
      return;
    }
    std::ranges::sort(unwanted);
    for (const auto& [position, value] : list_so_far()) {
      if (std::ranges::binary_search(unwanted, value)) put(scratch_.keep(position), {});
    }
  }

  std::pmr::vector<model::CellWrite>& cells_;
  const Change& change_;
  const types::Type& type_;
  const Moment& moment_;
  const model::RowView* stored_;
  Scratch& scratch_;
};

}  // namespace

Result<> append_cells(std::pmr::vector<model::CellWrite>& cells, const Change& change, const Moment& moment,
                      const model::RowView* stored, Scratch& scratch) {
  return CellMaker(cells, change, moment, stored, scratch).make();
}

}  // namespace sibila::query
