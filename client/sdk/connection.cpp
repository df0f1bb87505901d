#include "sdk/connection.hpp"

#include <fmt/format.h>

#include "pairgate/v1/info.pb.h"

namespace pairgate::sdk {
namespace {

using wire::shown;

ServerInfo decode(const v1::GetServerInfoResponse& response) {
  ServerInfo info;
  info.version = shown(response.version());
  info.kernel = shown(response.kernel());
  for (const v1::SuiteInfo& suite : response.suites()) info.suites.push_back(shown(suite.id()));
  const v1::Limits& limits = response.limits();
  info.limits = {limits.max_request_bytes(), limits.max_batch_items(), limits.max_aggregate_keys(),
                 limits.max_shared_message_bytes()};
  info.threads = response.threads();
  info.caller = shown(response.caller());
  for (const std::string& problem : response.problems()) info.problems.push_back(shown(problem));
  return info;
}

// Splitting ends only if a request can hold two signatures.
bool is_workable(const ServerInfo& info) {
  return info.limits.max_batch_items >= 2 && info.limits.max_request_bytes >= 1024 &&
         info.threads >= 1;
}

}  // namespace

ServerInfo Connection::fetch_info() const {
  v1::GetServerInfoResponse response;
  check(send_first(v1::GetServerInfoRequest(), response));

  ServerInfo fetched = decode(response);
  if (!is_workable(fetched)) throw bad_response("published limits that no request can meet");
  const std::scoped_lock lock(last_->mutex);
  last_->info = fetched;
  return fetched;
}

ServerInfo Connection::info() const {
  if (const std::scoped_lock lock(last_->mutex); last_->info) return *last_->info;
  return fetch_info();
}

grpc::Status Connection::try_call(const Message& request, Message& response, Outage outage,
                                  int* attempts) const {
  info();
  return send(request, response, outage, attempts);
}

void Connection::check_count(std::size_t answers, std::string_view noun, std::size_t items) const {
  if (answers != items)
    throw bad_response(fmt::format("gave {} {}s on {} items", answers, noun, items));
}

}  // namespace pairgate::sdk
