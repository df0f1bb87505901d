#include "pairgate/client.hpp"

#include "sdk/client_state.hpp"

namespace pairgate {

Client::Client(const ClientOptions& options)
    : state_(std::make_shared<State>(State{
          sdk::Connection(options), std::make_shared<sdk::AsyncPool>(options.max_async_calls)})) {}

Client Client::with_deadline(std::chrono::steady_clock::time_point deadline) const {
  auto bounded = std::make_shared<State>(*state_);
  bounded->end_by(deadline);
  return Client(std::move(bounded));
}

Client Client::with_timeout(std::chrono::milliseconds timeout) const {
  return with_deadline(std::chrono::steady_clock::now() +
                       std::clamp(timeout, std::chrono::milliseconds(), wire::longest_timeout));
}

void Client::post(std::function<void(const Client&)> task) const {
  // A call that an asynchronous call makes runs at once, so that a full pool cannot wait on itself.
  if (!state_->pool) {
    task(*this);
    return;
  }
  const Client lent(std::make_shared<State>(State{sdk::Connection(*state_), nullptr}));
  state_->pool->post([lent, task = std::move(task)] { task(lent); });
}

const std::string& Client::address() const { return state_->endpoint().server; }

ServerInfo Client::server_info() const { return state_->fetch_info(); }

Verdict Client::verify(const VerifyItem& item) const {
  sdk::Batch batch(1, state_->info().limits.max_request_bytes);
  batch.add(item);
  v1::VerifyRequest request;
  *request.mutable_item() = std::move(batch.take_items()[0]);

  auto response = state_->call<v1::VerifyResponse>(request);

  sdk::Batch::Verdicts answers;
  if (response.has_verdict()) answers.Add(std::move(*response.mutable_verdict()));
  return batch.verdicts(*state_, answers).front();
}

std::vector<Verdict> Client::verify_batch(std::span<const VerifyItem> items) const {
  if (items.empty()) throw std::invalid_argument("there are no items to verify");
  const ServerInfo::Limits limits = state_->info().limits;

  std::vector<Verdict> verdicts;
  verdicts.reserve(items.size());
  while (verdicts.size() < items.size()) {
    sdk::Batch batch(limits.max_batch_items, limits.max_request_bytes);
    for (const VerifyItem& item : items.subspan(verdicts.size())) {
      if (!batch.add(item)) break;
    }
    v1::BatchVerifyRequest request;
    *request.mutable_items() = batch.take_items();

    const auto response = state_->call<v1::BatchVerifyResponse>(request);
    for (Verdict& verdict : batch.verdicts(*state_, response.verdicts()))
      verdicts.push_back(std::move(verdict));
  }
  return verdicts;
}

}  // namespace pairgate
