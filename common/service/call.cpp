#include "service/call.hpp"

#include <grpc/grpc_security_constants.h>
#include <openssl/sha.h>

#include <algorithm>
#include <cctype>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/wipe.hpp"
#include "tls/certificates.hpp"
#include "wire/error_info.hpp"

namespace pairgate::service {
namespace {

using Kind = callers::Credential::Kind;
using Proof = callers::Claim::Proof;

// A stream reads no further while its unanswered requests hold this much.
constexpr std::size_t window_bytes = 16 << 20;
constexpr std::size_t max_message_bytes = 600;
constexpr std::chrono::milliseconds outage_hint{250};
// A request that comes this soon after its call began needs no second check of the records.
constexpr std::chrono::milliseconds prompt_request{50};
constexpr std::size_t min_api_key_bytes = 32;
constexpr std::size_t max_api_key_bytes = 256;

std::string_view view(const grpc::string_ref& text) { return {text.data(), text.size()}; }

grpc::Slice slice_of(std::string response, bool holds_secret) {
  if (!holds_secret) return {response};
  auto* const kept = new std::string(std::move(response));
  const auto release = [](void* sent) {
    const std::unique_ptr<std::string> text(static_cast<std::string*>(sent));
    wipe(text->data(), text->size());
  };
  return {kept->data(), kept->size(), release, kept};
}

std::optional<Proof> bearer_credential(std::string_view header) {
  constexpr std::string_view scheme = "bearer ";
  const auto same_letter = [](char lower, unsigned char any) { return lower == std::tolower(any); };
  if (header.size() < scheme.size() + min_api_key_bytes ||
      header.size() > scheme.size() + max_api_key_bytes ||
      !std::equal(scheme.begin(), scheme.end(), header.begin(), same_letter))
    return std::nullopt;
  header.remove_prefix(scheme.size());
  Proof credential{Kind::api_key, {}};
  SHA256(reinterpret_cast<const unsigned char*>(header.data()), header.size(),
         credential.digest.data());
  return credential;
}

// An API key, even a wrong one, speaks in place of the certificate, which may be a proxy's.
std::optional<Proof> credential_of(const grpc::ServerContext& context) {
  const auto& metadata = context.client_metadata();
  if (const auto header = metadata.find("authorization"); header != metadata.end())
    return bearer_credential(view(header->second));

  const auto peer = context.auth_context();
  if (!peer) return std::nullopt;
  const auto certificates = peer->FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME);
  if (certificates.empty()) return std::nullopt;
  const auto digest = tls::fingerprint(view(certificates.front()));
  return digest ? std::optional<Proof>({Kind::certificate, *digest}) : std::nullopt;
}

Origin origin_of(const grpc::ServerContext& context) {
  Origin origin{credential_of(context), context.peer()};
  const auto left = context.deadline() - std::chrono::system_clock::now();
  if (left < std::chrono::hours(24)) origin.deadline = Clock::now() + left;
  return origin;
}

grpc::Status status_of(const Refusal& refusal) {
  wire::ErrorInfo info{refusal.reason(), {}, refusal.retry_after()};
  for (const auto& [name, value] : refusal.metadata())
    info.metadata[name] = ascii_prefix(value, max_message_bytes);
  return wire::error_status(static_cast<grpc::StatusCode>(refusal.code()), info,
                            ascii_prefix(refusal.what(), max_message_bytes));
}

// A request's bytes in one piece. It empties the buffer.
class Received {
 public:
  Received(grpc::ByteBuffer& buffer, bool secret) {
    const bool whole =
        buffer.TrySingleSlice(&bytes_).ok() || buffer.DumpToSingleSlice(&bytes_).ok();
    if (secret && buffer.Dump(&to_wipe_).ok()) to_wipe_.push_back(bytes_);
    buffer.Clear();
    if (!whole) throw std::runtime_error("gRPC gave a request that cannot be read");
  }
  Received(const Received&) = delete;
  Received& operator=(const Received&) = delete;
  ~Received() {
    for (const grpc::Slice& slice : to_wipe_)
      wipe(const_cast<std::uint8_t*>(slice.begin()), slice.size());
  }

  std::string_view bytes() const {
    return {reinterpret_cast<const char*>(bytes_.begin()), bytes_.size()};
  }

 private:
  grpc::Slice bytes_;
  std::vector<grpc::Slice> to_wipe_;  // they share the memory of the originals
};

}  // namespace

Call::Call(Router& router, grpc::ServerCompletionQueue& queue, std::shared_ptr<void> presence)
    : presence_(std::move(presence)), router_(router), queue_(queue) {}

template <class Error>
void Call::close(Error&& error) {
  status_ = status_of(dispatcher_.report(*method_, origin_, std::forward<Error>(error)));
  closed_ = true;
}

void* Call::begin(Event& event) {
  event.call = shared_from_this();
  return &event;
}

void Call::deliver(void* tag, bool ok) {
  Event& event = *static_cast<Event*>(tag);
  const std::shared_ptr<Call> call = std::move(event.call);
  ((*call).*event.handle)(ok);
}

void Call::await() {
  context_.AsyncNotifyWhenDone(begin(over_));
  router_.source.RequestCall(&context_, &stream_, &queue_, &queue_, begin(arrival_));
}

grpc::Status Call::find_method() {
  const auto found = router_.routes.find(context_.method());
  if (found == router_.routes.end()) return {grpc::UNIMPLEMENTED, ""};
  const auto& [method, place] = found->second;
  if (method.max_calls != 0) {
    if (std::cmp_greater(place.use_count(), method.max_calls))
      return {grpc::RESOURCE_EXHAUSTED, "too many calls of this method are open"};
    place_ = place;
  }
  method_ = &method;
  return grpc::Status::OK;
}

void Call::on_arrival(bool ok) {
  if (!ok) {
    // The server has stopped, and gRPC reports no end for a call that never began.
    over_.call.reset();
    return;
  }
  std::make_shared<Call>(router_, queue_, presence_)->await();
  Lock lock(mutex_);
  if (const grpc::Status found = find_method(); !found.ok()) {
    ended_ = true;
    stream_.Finish(found, begin(finished_));
    return;
  }
  arrival_time_ = Clock::now();
  try {
    origin_ = origin_of(context_);
    if (method_->watched) origin_.watcher = weak_from_this();
  } catch (...) {
    close(std::current_exception());
    advance(std::move(lock));
    return;
  }
  when_fresh(std::move(lock), &Call::authorize);
}

void Call::authorize() {
  try {
    dispatcher_.authorize(*method_, origin_);
  } catch (...) {
    close(std::current_exception());
  }
}

void Call::when_fresh(Lock lock, void (Call::*step)()) {
  Freshness* const freshness = dispatcher_.freshness_for(*method_);
  if (!freshness) {
    (this->*step)();
    advance(std::move(lock));
    return;
  }
  reading_ = true;
  freshness->await([this, self = shared_from_this(), step](bool is_fresh) {
    Lock later(mutex_);
    reading_ = false;
    if (ended_) return;
    if (is_fresh) {
      (this->*step)();
    } else {
      close(Refusal(Refusal::Code::unavailable, "STORAGE_FAILED",
                    "this replica cannot read its database, and judged nothing: repeat the call",
                    {}, outage_hint));
    }
    advance(std::move(later));
  });
}

void Call::on_read(bool ok) {
  Lock lock(mutex_);
  reading_ = false;
  if (ended_) return;
  if (ok && (method_->streaming || Clock::now() - arrival_time_ > prompt_request)) {
    when_fresh(std::move(lock), &Call::submit_request);
    return;
  }
  if (ok) {
    submit_request();
  } else if (!method_->streaming) {
    close(Refusal(Refusal::Code::invalid_argument, "MALFORMED_REQUEST",
                  "the call ended without a request"));
  }
  closed_ = true;
  advance(std::move(lock));
}

void Call::on_written(bool ok) {
  Lock lock(mutex_);
  writing_ = false;
  exchanges_.pop_front();
  if (!ok) ended_ = true;
  advance(std::move(lock));
}

void Call::on_over(bool /*ok*/) {
  if (!context_.IsCancelled()) return;
  Lock lock(mutex_);
  ended_ = true;
  advance(std::move(lock));
}

// A refused request ends the call, but only after the earlier ones are answered.
void Call::submit_request() {
  if (!method_->streaming) closed_ = true;
  Exchange& exchange = exchanges_.emplace_back();
  const auto done = [self = shared_from_this(), &exchange](Outcome outcome) {
    Lock lock(self->mutex_);
    exchange.outcome = std::move(outcome);
    exchange.done = true;
    if (self->ended_ && exchange.outcome.error)
      self->dispatcher_.report(*self->method_, self->origin_, exchange.outcome.error);
    self->advance(std::move(lock));
  };
  try {
    const Received request(incoming_, method_->secrecy == Secrecy::wiped);
    exchange.admission = dispatcher_.submit(*method_, origin_, request.bytes(), done);
  } catch (...) {
    exchanges_.pop_back();
    close(std::current_exception());
    return;
  }
  if (auto& refusal = exchange.admission.refusal) {
    close(std::move(*refusal));
    exchanges_.pop_back();
  } else if (auto& answer = exchange.admission.answer) {
    exchange.outcome.response = std::move(*answer);
    exchange.done = true;
  }
}

void Call::update(std::string response) {
  Lock lock(mutex_);
  if (ended_) return;
  // The first is being written.
  if (exchanges_.size() < 2) exchanges_.emplace_back().done = true;
  exchanges_.back().outcome.response = std::move(response);
  advance(std::move(lock));
}

// Events come from gRPC and from workers at once. Each changes the state under the lock, and then
// calls this.
void Call::advance(Lock lock) {
  if (!ended_ && !writing_) write_next();
  if (!ended_ && !reading_ && !closed_ && has_room()) {
    reading_ = true;
    stream_.Read(&incoming_, begin(read_));
  }
  if (!ended_) return;

  std::vector<TaskPtr> unwanted;
  for (Exchange& exchange : exchanges_) {
    if (!exchange.done && exchange.admission.task)
      unwanted.push_back(std::move(exchange.admission.task));
  }
  lock.unlock();
  for (const TaskPtr& task : unwanted) dispatcher_.cancel(task);
}

void Call::write_next() {
  const bool expects_more = !closed_ || (method_->watched && status_.ok());
  if (exchanges_.empty() ? expects_more : !exchanges_.front().done) return;
  if (!exchanges_.empty() && exchanges_.front().outcome.error)
    close(exchanges_.front().outcome.error);
  if (exchanges_.empty() || exchanges_.front().outcome.error) {
    ended_ = true;
    stream_.Finish(status_, begin(finished_));
    return;
  }

  const grpc::Slice slice = slice_of(std::exchange(exchanges_.front().outcome.response, {}),
                                     method_->secrecy == Secrecy::wiped);
  const grpc::ByteBuffer response(&slice, 1);
  if (method_->streaming || method_->watched) {
    writing_ = true;
    stream_.Write(response, begin(written_));
  } else {
    ended_ = true;
    stream_.WriteAndFinish(response, {}, grpc::Status::OK, begin(finished_));
  }
}

// Small batches are not split, so it takes one for each thread, and some spare, to use them all.
bool Call::has_room() const {
  std::size_t bytes = 0;
  for (const Exchange& exchange : exchanges_) bytes += exchange.admission.bytes;
  return bytes < window_bytes && exchanges_.size() < dispatcher_.threads() + 2;
}

}  // namespace pairgate::service
