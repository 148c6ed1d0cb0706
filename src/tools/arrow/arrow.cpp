#include "tools/arrow/arrow.h"

#include <future>
#include <list>

#include "tools/arrow/channel.h"
#include "tools/arrow/estimate.h"
#include "tools/arrow/ipc.h"
#include "tools/arrow/request.h"
#include "tools/arrow/scan.h"

namespace sibila::tools::arrow {
namespace {

/// A query is right without it, and may not even read this table.
Result<> send_estimate(Session& session, const Request& request, Channel& channel) {
  const Result<std::int64_t> rows =
      estimate_rows(session, TRY(files::Table::describe(session, request.table)));
  if (!rows) return {};
  return channel.send(Frame::kEstimate, std::to_string(*rows));
}

Result<> send_stream(Session& session, const Settings& settings, Channel& channel) {
  const Request request = TRY(Request::parse(TRY(channel.read_request())));
  const Scan scan = TRY(Scan::prepare(session, request, settings));
  TRY(channel.send(Frame::kSchema, encode_schema(scan.fields())));
  if (request.only_describes) return send_estimate(session, request, channel);
  return scan.run([&](BytesView batch) { return channel.send(Frame::kBatch, batch); });
}

void answer(Session& session, const Settings& settings, std::unique_ptr<Channel> channel) {
  const Result<> outcome = send_stream(session, settings, *channel);
  // This fails only if the client has gone, and then there is nobody to tell.
  std::ignore =
      outcome ? channel->send(Frame::kEnd, "") : channel->send(Frame::kError, outcome.error().message);
}

bool has_ended(const std::future<void>& stream) {
  return stream.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

Result<> serve_streams(Session& session, const Settings& settings, int control) {
  std::list<std::future<void>> streams;
  while (std::unique_ptr<Channel> channel = TRY(Channel::accept(control))) {
    streams.remove_if(has_ended);
    streams.push_back(
        std::async(std::launch::async, answer, std::ref(session), std::cref(settings), std::move(channel)));
  }
  return {};
}

}  // namespace sibila::tools::arrow
