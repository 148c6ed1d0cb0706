#include "tools/arrow/arrow.h"

#include <future>
#include <list>

#include "tools/arrow/channel.h"
#include "tools/arrow/ipc.h"
#include "tools/arrow/request.h"
#include "tools/arrow/scan.h"

namespace sibila::tools::arrow {
namespace {

Result<> send_stream(Session& session, const Settings& settings, Channel& channel) {
  const Request request = TRY(Request::parse(TRY(channel.read_request())));
  const Scan scan = TRY(Scan::prepare(session, request, settings));
  TRY(channel.send(Frame::kSchema, encode_schema(scan.fields())));
  if (request.is_schema_only) return {};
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
