#include "check/hints.h"

#include <algorithm>

#include "base/text.h"

namespace sibila::check {
namespace {

using schema::Column;
using types::TypeKind;

// What names suggest, in English and Spanish. Each list opens and ends with a space.
constexpr std::string_view kPeriodWords =
    " day daily date hour minute week month quarter year yyyy yyyymm yyyymmdd yyyymmddhh ymd period ";
/// These come first in a name, as in fecha_venta.
constexpr std::string_view kSpanishPeriodWords =
    " dia fecha hora minuto semana mes trimestre anio ano periodo ";
constexpr std::string_view kTimeSpanWords = " window epoch time ";
constexpr std::string_view kBucketWords = " bucket slot cubo ";
/// Buckets only if they are numbers.
constexpr std::string_view kPartWords = " segment page ";
constexpr std::string_view kEpochWords = " ts time timestamp at epoch millis micros nanos ";
/// These say nothing of what a column holds, as in month_key.
constexpr std::string_view kFillerWords = " key str string start utc num number no ms created ";
/// They end as a period does, and are none.
constexpr std::string_view kFalsePeriodWords = " update candidate mandate birthday holiday ";
constexpr std::string_view kPastWords = " birth birthday dob born nacimiento release released ";
constexpr std::string_view kFewValueNames =
    " status state type kind gender sex level priority estado tipo nivel ";
constexpr std::string_view kQueueWords = " queue queues job jobs task tasks outbox pending cola tareas ";
constexpr std::string_view kStreamWords =
    " reading readings event events log logs metric metrics measurement measurements message messages sensor "
    "device telemetry clicks ticks samples spans lecturas eventos mediciones mensajes vistas ";
constexpr std::string_view kUniqueWords = " email username phone token correo ";

bool is_listed(std::string_view word, std::string_view list) {
  return list.contains(fmt::format(" {} ", to_lower(word)));
}

/// Of snake_case or of camelCase, in lower case. There is at least one.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  char previous = '_';
  for (const char c : name) {
    const bool is_hump = c >= 'A' && c <= 'Z' && previous >= 'a' && previous <= 'z';
    if (is_hump || (previous == '_' && c != '_' && !words.back().empty())) words.emplace_back();
    if (c != '_') words.back() += c;
    previous = c;
  }
  for (std::string& word : words) word = to_lower(word);
  return words;
}

bool has_word(std::string_view name, std::string_view list) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) { return is_listed(word, list); });
}

/// The word that says what a name is of: "date" in event_date and date_key, but "id" in day_care_id.
std::string head_word(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  while (words.size() > 1 && is_listed(words.back(), kFillerWords)) words.pop_back();
  return words.back();
}

/// What comes before the period that ends a word: "event" in eventdate, "year" in yearmonth.
std::optional<std::string_view> before_period(std::string_view word) {
  for (std::size_t i = 0; i < word.size() && !is_listed(word, kFalsePeriodWords); ++i) {
    if (is_listed(word.substr(i), kPeriodWords)) return word.substr(0, i);
  }
  return std::nullopt;
}

bool is_uuid(const Column& column) {
  return column.type->kind == TypeKind::kUuid || column.type->kind == TypeKind::kTimeuuid;
}

bool is_whole_number(const Column& column) {
  const TypeKind kind = column.type->kind;
  return kind == TypeKind::kSmallint || kind == TypeKind::kInt || kind == TypeKind::kBigint;
}

}  // namespace

bool is_boolean(const Column& column) {
  return column.type->kind == TypeKind::kBoolean;
}

bool seems_few(const Column& column) {
  return is_boolean(column) || is_listed(words_of(column.name).back(), kFewValueNames);
}

bool seems_epoch(const Column& column) {
  return is_whole_number(column) && is_listed(head_word(column.name), kEpochWords);
}

bool is_instant(const Column& column) {
  return column.type->kind == TypeKind::kTimestamp || column.type->kind == TypeKind::kTimeuuid;
}

bool is_period(const Column& column) {
  if (column.type->kind == TypeKind::kDate || column.type->kind == TypeKind::kTimestamp) return true;
  const std::string head = head_word(column.name);
  if (is_uuid(column) || is_boolean(column) || head == "id") return false;
  const std::optional<std::string_view> before = before_period(head);
  return (before && (before->empty() || is_listed(*before, kPeriodWords))) ||
         has_word(column.name, kSpanishPeriodWords) ||
         (head == "bucket" && has_word(column.name, kPeriodWords));
}

bool may_be_period(const Column& column) {
  if (is_period(column)) return true;
  if (is_uuid(column) || is_boolean(column)) return false;
  const std::vector<std::string> words = words_of(column.name);
  const std::string head = head_word(column.name);
  if (head == "id") return words.size() > 1 && is_listed(words[words.size() - 2], kPeriodWords);
  return before_period(head) || is_listed(head, kTimeSpanWords) ||
         (is_listed(head, kBucketWords) &&
          (has_word(column.name, kTimeSpanWords) || has_word(column.name, kEpochWords)));
}

bool may_be_bucket(const Column& column) {
  if (may_be_period(column) || to_lower(column.name).contains("bucket")) return true;
  if (is_uuid(column) || is_boolean(column)) return false;
  const std::string head = head_word(column.name);
  return is_listed(head, kBucketWords) || (is_whole_number(column) && is_listed(head, kPartWords));
}

bool is_named_as_past(std::string_view name) {
  return has_word(name, kPastWords);
}

bool is_named_as_queue(std::string_view name) {
  return has_word(name, kQueueWords);
}

bool is_named_as_stream(std::string_view name) {
  return has_word(name, kStreamWords);
}

bool is_named_as_unique(std::string_view name) {
  return has_word(name, kUniqueWords);
}

}  // namespace sibila::check
