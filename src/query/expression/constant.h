#pragma once

#include "base/clock.h"
#include "base/result.h"
#include "cql/term.h"
#include "types/type.h"

/// Constants, which take their type from what receives them.
namespace sibila::query {

/// The type that it has when nothing says otherwise.
const types::TypePtr& preferred_type(const cql::Term& constant);

types::Fit constant_fit(const cql::Term& constant, const types::Type& type);

/// `receiver` is for messages. The timestamp 'now' is the moment of this call.
Result<Bytes> constant_value(const cql::Term& constant, const types::Type& type, std::string_view receiver,
                             const Clock& clock);

}  // namespace sibila::query
