#pragma once

#include "api/routes.h"

namespace pulso::api {

/// The period that a request's query names, at its station: by `from` and `to`, `horas`, `dias`, `anio` or
/// `todo`. If it names no start, the period has `usual_length`, or else is all time.
Result<Span> period_of(Call& call, std::optional<std::chrono::hours> usual_length);

/// The same for a deletion, where nothing is assumed: `ts`, both `from` and `to`, `anio` or `todo`.
Result<Span> period_to_delete(Call& call);

}  // namespace pulso::api
