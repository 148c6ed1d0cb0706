#include "simulation/checks.h"

namespace sibila::simulation {
namespace {

/// Every write has a value of its own and names the one that it replaces, so the values that were ever seen
/// must form one chain, and requests that do not overlap must move along it. That is all that linearizability
/// asks here.
class Registers final : public Check {
 public:
  explicit Registers(Trial& trial) : trial_(trial) {}

  std::string table() const override { return "registers (k int PRIMARY KEY, v bigint)"; }

  void make_request() override {
    World& world = trial_.world;
    const std::size_t key = world.pick(histories_.size());
    History& history = histories_[key];
    Request& request = history.requests.emplace_back(
        Request{{world.now}, world.chance(0.7) ? ++last_value_ : 0, history.last_seen});
    const std::string cql =
        request.writes == 0
            ? fmt::format("SELECT v FROM registers WHERE k = {}", key)
            : fmt::format("UPDATE registers SET v = {} WHERE k = {} IF v = {}", request.writes, key,
                          request.expects == 0 ? "null" : std::to_string(request.expects));
    const Consistency level = request.writes == 0 ? Consistency::kSerial
                              : world.chance(0.3) ? Consistency::kAny
                                                  : Consistency::kQuorum;
    const bool is_local = trial_.fault == Fault::kLocalConditions && request.writes == 0;
    world.submit(trial_.any_machine(), cql, is_local ? Consistency::kOne : level,
                 [this, &request, &history](const Result<Table>& rows) {
                   request.finish(trial_, rows);
                   if (!rows) return;
                   request.was_applied = request.writes != 0 && (*rows)[0][0] == 1;
                   const bool has_value = !rows->empty() && (request.writes == 0 || (*rows)[0].size() > 1);
                   history.last_seen = request.saw = request.was_applied ? request.writes
                                                     : has_value         ? (*rows)[0].back().value_or(0)
                                                                         : 0;
                 });
  }

  void judge() override {
    for (std::size_t key = 0; key < histories_.size(); ++key) {
      Request last{{trial_.world.now, Duration::max(), Call::Fate::kAcknowledged}};
      const Result<Table> rows = trial_.world.execute(
          trial_.ready_machine(), fmt::format("SELECT v FROM registers WHERE k = {}", key),
          Consistency::kSerial);
      if (!rows) return trial_.violate("stuck: {}", rows.error().message);
      last.saw = rows->empty() ? 0 : *(*rows)[0][0];
      histories_[key].requests.push_back(last);
      judge_one(key, histories_[key].requests);
    }
  }

 private:
  /// The value 0 is null.
  struct Request : Call {
    std::int64_t writes = 0;
    std::int64_t expects = 0;
    std::int64_t saw = 0;
    bool was_applied = false;
  };
  struct History {
    std::deque<Request> requests;
    std::int64_t last_seen = 0;
  };

  void judge_one(std::size_t key, const std::deque<Request>& requests) {
    // The chain, walked back from the last value. Values grow along it.
    std::map<std::int64_t, const Request*> chain{{0, nullptr}};
    for (std::int64_t value = requests.back().saw; value != 0; value = chain[value]->expects) {
      const Request& write = *(chain[value] = &*std::ranges::find(requests, value, &Request::writes));
      if (write.fate == Call::Fate::kRefused ||
          (write.fate == Call::Fate::kAcknowledged && !write.was_applied))
        return trial_.violate("linearizable: register {} took {}, which was refused", key, value);
    }
    for (const Request& request : requests) {
      if (request.fate != Call::Fate::kAcknowledged) continue;
      if (!chain.contains(request.saw))
        return trial_.violate("linearizable: register {} had {}, and lost it", key, request.saw);
      if (request.writes != 0 && !request.was_applied && request.saw == request.expects)
        return trial_.violate("linearizable: register {} refused {} though it held {}", key, request.writes,
                              request.saw);
      for (const Request& earlier : requests) {
        if (earlier.was_acknowledged_by(request.began) && earlier.saw > request.saw)
          return trial_.violate("linearizable: register {} went back from {} to {}", key, earlier.saw,
                                request.saw);
      }
    }
  }

  Trial& trial_;
  std::array<History, 2> histories_;
  std::int64_t last_value_ = 0;
};

}  // namespace

std::unique_ptr<Check> check_linearizable(Trial& trial) {
  return std::make_unique<Registers>(trial);
}

}  // namespace sibila::simulation
