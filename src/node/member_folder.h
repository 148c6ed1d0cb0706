#pragma once

#include <filesystem>

#include "base/result.h"
#include "cluster/settings.h"

namespace sibila::node {

/// Two small files in a served folder, which say whether it may stand for its member.
///
/// ORIGIN holds its own time of birth, which the file system gives each new file and no copy can keep. It is
/// made anew at each start and stop, so that a copy which is laid over the folder does not match either.
///
/// REPLACE holds the reason why the node stopped for good, and stops each later start until `--replace`.
/// One that the node already ran with does not count: nobody has decided anything by leaving it there.
class MemberFolder {
 public:
  explicit MemberFolder(std::filesystem::path path) : path_(std::move(path)) {}

  /// Before the store is opened. Refuses a folder that has been found unfit. If the node `replaces` a member,
  /// it sets that folder's store aside instead, and a new one starts.
  Result<> check_fit(const std::string& replaces) const;
  /// After it is opened.
  void describe(cluster::Settings& settings) const;

  /// Each logs its failure, and leaves the folder as it was.
  void mark_as_original() const;
  void mark_as_unfit(const Error& reason, const std::string& replaces) const;

 private:
  std::filesystem::path path_;
};

}  // namespace sibila::node
