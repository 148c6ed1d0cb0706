#pragma once

#include "design/sql/tree_edits.h"

namespace sibila::design {

/// Takes the WITH out of a script's one statement, if each use of its queries only picks their columns:
///
///   WITH u AS (SELECT id, name FROM users WHERE email = $1) INSERT INTO posts VALUES ((SELECT id FROM u))
///   INSERT INTO posts VALUES ((SELECT id FROM users WHERE email = $1))
///
/// Any other WITH is left as it is.
void inline_with_queries(Tree& script);

}  // namespace sibila::design
