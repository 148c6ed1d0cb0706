#pragma once

#include "schema/table.h"

/// What types and names suggest that a column or a table holds.

namespace sibila::check {

bool is_boolean(const schema::Column& column);
bool is_instant(const schema::Column& column);
/// A time, as a number.
bool seems_epoch(const schema::Column& column);
/// With few values, as a status has.
bool seems_few(const schema::Column& column);
/// A day, a month or the like.
bool is_period(const schema::Column& column);
/// These ask for less than is_period(), since they only keep a rule quiet. A bucket may also be of a hash.
bool may_be_period(const schema::Column& column);
bool may_be_bucket(const schema::Column& column);

/// As a time that is long gone, such as a birth.
bool is_named_as_past(std::string_view name);
bool is_named_as_queue(std::string_view name);
bool is_named_as_stream(std::string_view name);
bool is_named_as_unique(std::string_view name);

}  // namespace sibila::check
