#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace sibila::cql {

/// The words of the grammar, grouped by what else they may name. The predicates below rely on this order.
// clang-format off
enum class Keyword : std::uint8_t {
  kNone,

  // Free: these may name anything.
  kAccess, kAggregate, kAggregates, kAll, kAnn, kAs, kCalled, kCidrs, kCluster, kClustering, kCompact,
  kContains, kCustom, kDatacenters, kDefault, kExists, kFiltering, kFinalfunc, kFrozen, kFunction, kFunctions,
  kGroup, kHashed, kIdentity, kInitcond, kInput, kInternals, kKeys, kKeyspaces, kLanguage, kLike, kList,
  kLogin, kMap, kMasked, kMbean, kMbeans, kNologin, kNosuperuser, kOnly, kOptions, kPartition, kPassword,
  kPer, kPermission, kPermissions, kReplace, kReturns, kRole, kRoles, kSelectMasked, kSfunc, kStatic,
  kStorage, kStype, kSuperuser, kTables, kTrigger, kTuple, kType, kTypes, kUnmask, kUnset, kUser, kUsers,
  kValues, kVector,

  // Native types: anything but a user type.
  kAscii, kBigint, kBlob, kBoolean, kCounter, kDate, kDecimal, kDouble, kDuration, kFloat, kInet, kInt,
  kSmallint, kText, kTime, kTimestamp, kTimeuuid, kTinyint, kUuid, kVarchar, kVarint,

  // These look like calls or open a selection: anything but a function or a user type.
  kCast, kCount, kDistinct, kJson, kKey, kMaxwritetime, kTtl, kWritetime,

  // Reserved: a name only between double quotes.
  kAdd, kAllow, kAlter, kAnd, kApply, kAsc, kAuthorize, kBatch, kBegin, kBy, kCreate, kDelete, kDesc,
  kDescribe, kDrop, kEntries, kExecute, kFalse, kFrom, kFull, kGrant, kIf, kIn, kIndex, kInfinity, kInsert,
  kInto, kIs, kKeyspace, kLimit, kMaterialized, kModify, kNan, kNorecursive, kNot, kNull, kOf, kOn, kOr,
  kOrder, kPrimary, kRename, kRevoke, kSchema, kSelect, kSet, kTable, kTo, kToken, kTrue, kTruncate,
  kUnlogged, kUpdate, kUse, kUsing, kView, kWhere, kWith,
};
// clang-format on

constexpr bool is_free(Keyword word) {
  return word < Keyword::kAscii;
}
constexpr bool is_native_type(Keyword word) {
  return word >= Keyword::kAscii && word < Keyword::kCast;
}
constexpr bool may_name_type(Keyword word) {
  return is_free(word) || word == Keyword::kKey;
}
constexpr bool may_name_function(Keyword word) {
  return word < Keyword::kCast || word == Keyword::kCount || word == Keyword::kToken;
}
constexpr bool is_reserved(Keyword word) {
  return word >= Keyword::kAdd;
}

/// The keyword that `word` spells in any case, or kNone.
Keyword find_keyword(std::string_view word);

/// Whether CQL keeps `word`, in lower case alone, for a native type to come.
bool is_future_type(std::string_view word);

/// In capitals.
std::string_view spelling(Keyword word);

/// Every keyword in capitals, for completion.
std::span<const std::string_view> keywords();

}  // namespace sibila::cql
