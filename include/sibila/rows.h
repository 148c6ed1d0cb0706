#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sibila/result.h"
#include "sibila/value.h"

namespace sibila {
namespace session {
struct Access;
struct Answer;
}  // namespace session

struct Column {
  std::string name;
  /// As CQL writes it, such as "map<text, int>".
  std::string type;
};

/// Pairs a column with the member of a struct that receives it: `Field{"ts", &Reading::time}`.
template <typename Struct, typename Member>
struct Field {
  std::string_view column;
  Member Struct::* member;
};

/// A view of one row. It is valid while its Rows, or a copy of them, lives.
class Row {
 public:
  /// The column with this name, or at this position, as Value::as<T>() gives it. Fails with kInvalid, naming
  /// the column, if there is none or if its value is no T.
  template <typename T = Value>
  Result<T> get(std::string_view column) const {
    const Result<std::size_t> position = find(column);
    if (!position) return std::unexpected(position.error());
    return get<T>(*position);
  }

  template <typename T = Value>
  Result<T> get(std::size_t position) const {
    const Result<Value> cell = value(position);
    if (!cell) return std::unexpected(cell.error());
    Result<T> typed = cell->as<T>();
    if (!typed) name_column(position, typed.error());
    return typed;
  }

  /// A struct with these fields filled in, and its other members at their defaults.
  template <typename Struct, typename... Members>
  Result<Struct> as(const Field<Struct, Members>&... fields) const {
    Result<Struct> result(std::in_place);
    static_cast<void>((fill(result, fields) && ...));
    return result;
  }

 private:
  friend class Rows;
  Row(const session::Answer* answer, std::size_t index) : answer_(answer), index_(index) {}

  Result<std::size_t> find(std::string_view column) const;
  Result<Value> value(std::size_t position) const;
  void name_column(std::size_t position, Error& error) const;

  template <typename Struct, typename Member>
  bool fill(Result<Struct>& result, const Field<Struct, Member>& field) const {
    Result<Member> cell = get<Member>(field.column);
    if (cell) {
      (*result).*field.member = *std::move(cell);
    } else {
      result = std::unexpected(std::move(cell).error());
    }
    return result.has_value();
  }

  const session::Answer* answer_;
  std::size_t index_;
};

/// What a statement returned: no columns and no rows, for most writes. It never changes, is cheap to copy,
/// and may outlive its Session.
class Rows {
 public:
  class Iterator {
   public:
    using value_type = Row;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Row operator*() const { return (*rows_)[index_]; }
    Iterator& operator++() { return *this = {rows_, index_ + 1}; }
    Iterator operator++(int) { return std::exchange(*this, {rows_, index_ + 1}); }
    bool operator==(const Iterator&) const = default;

   private:
    friend Rows;
    Iterator(const Rows* rows, std::size_t index) : rows_(rows), index_(index) {}

    const Rows* rows_ = nullptr;
    std::size_t index_ = 0;
  };

  std::vector<Column> columns() const;
  std::size_t size() const;
  bool empty() const { return size() == 0; }
  /// Past the last row, every Row::get fails.
  Row operator[](std::size_t index) const { return {answer_.get(), index}; }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

  /// Row::as of every row, or the first error.
  template <typename Struct, typename... Members>
  Result<std::vector<Struct>> as(const Field<Struct, Members>&... fields) const {
    std::vector<Struct> all;
    all.reserve(size());
    for (const Row row : *this) {
      Result<Struct> one = row.as(fields...);
      if (!one) return std::unexpected(std::move(one).error());
      all.push_back(*std::move(one));
    }
    return all;
  }

  /// False only for a conditional write whose condition did not hold.
  bool applied() const;
  /// Where the next page starts; empty after the last page. A page before the last may have no rows.
  std::string_view paging_state() const;
  std::span<const std::string> warnings() const;
  /// Of a statement that was traced: its session_id in system_traces, as text. Otherwise empty.
  std::string trace_id() const;

 private:
  friend session::Access;

  std::shared_ptr<const session::Answer> answer_;
};

}  // namespace sibila
