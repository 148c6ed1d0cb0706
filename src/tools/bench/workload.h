#pragma once

#include <memory>
#include <span>

#include "base/result.h"
#include "sibila/session.h"
#include "tools/bench/dataset.h"

namespace sibila::tools {

/// One statement of one operation. Most operations have only one.
struct Step {
  std::uint64_t operation = 0;
  int index = 0;
};

/// Numbered operations on one session, whose every reply can be checked. Where several sessions or threads
/// share a run, each has its own, and only the first is set up and verified.
class Workload {
 public:
  Workload(Session& session, Dataset data) : session_(session), data_(std::move(data)) {}
  virtual ~Workload() = default;

  Session& session() const { return session_; }

  /// Makes what it writes to, if that is absent.
  virtual Result<> set_up() { return {}; }
  virtual Result<> prepare() { return {}; }

  virtual int steps() const { return 1; }
  /// Both from any thread.
  virtual Statement statement(Step step) const = 0;
  virtual bool is_right(Step step, const Rows& reply) const = 0;

  /// Checks what operations 0 to `operations` - 1 have left behind.
  virtual Result<> verify(std::uint64_t /*operations*/) { return {}; }

 protected:
  const Dataset& data() const { return data_; }
  Result<> make_keyspace();
  /// `definition` is all that follows the table's name. It ends with WITH or AND.
  Result<> make_table(std::string_view table, std::string_view definition);

 private:
  Session& session_;
  Dataset data_;
};

using MakeWorkload = std::unique_ptr<Workload>(Session& session, const Dataset& data);

struct WorkloadKind {
  std::string_view name;
  std::string_view summary;
  MakeWorkload* make;
  /// The defaults of a run.
  std::uint64_t (*operations)(const Dataset& data);
  std::size_t in_flight = 128;
  std::uint64_t rows = 1'000'000;
  /// Whether it writes the dataset's rows, which reads then expect.
  bool fills = false;
};

std::span<const WorkloadKind> workload_kinds();

}  // namespace sibila::tools
