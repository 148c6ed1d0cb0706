#pragma once

#include "design/model/source.h"
#include "design/sql/tree_edits.h"

namespace sibila::design {

/// Gives one join of a script's one SELECT a form that has the same answer, and that keys may serve. It says
/// whether it found one. Each call leaves one join fewer, or one LEFT JOIN fewer.
///
/// 1. A LEFT JOIN whose nulls a comparison would drop is a JOIN.
/// 2. A JOIN that only picks rows, and matches each once at most, is IN of a subquery:
///      FROM posts p JOIN follows f ON f.author = p.author WHERE f.reader = $1
///      FROM posts p WHERE p.author IN (SELECT f.author FROM follows f WHERE f.reader = $1)
/// 3. A join that only gives outputs is a subquery for each, which must then give one row at most. An inner
///    one also leaves EXISTS of that in WHERE.
///      SELECT s.at FROM posts p LEFT JOIN stars s ON s.post = p.id AND s.reader = $1
///      SELECT (SELECT s.at FROM stars s WHERE s.post = p.id AND s.reader = $1) FROM posts p
bool rewrite_a_join(Tree& script, const SourceTables& tables);

}  // namespace sibila::design
