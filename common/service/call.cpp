#include "service/call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/wipe.hpp"
#include "service/parcel.hpp"
#include "wire/error_info.hpp"

namespace pairgate::service {
namespace {

using Code = Refusal::Code;
using Kind = callers::Credential::Kind;

// A stream reads no further while its unanswered requests hold this much.
constexpr std::size_t window_bytes = 16 << 20;
// A larger request is decoded on its sender's own time.
constexpr std::size_t small_request_bytes = 4 << 10;
// More than it adds to its connection, so that a stranger runs out before a proxy does.
constexpr std::size_t open_call_bytes = 3 << 10;
constexpr std::size_t max_message_bytes = 600;
constexpr std::chrono::milliseconds outage_hint{250};
// A request that comes this soon after its call began needs no second check of the records.
constexpr std::chrono::milliseconds prompt_request{50};

// An API key, even a wrong one, speaks in place of the certificate, which may be a proxy's.
Origin origin_of(const transport::Head& head, transport::Peer peer, Clock::time_point now) {
  Origin origin{.credential = {}, .peer = std::move(peer.text), .address = std::move(peer.address)};
  if (const auto& digest = head.has_authorization ? head.api_key : peer.certificate)
    origin.credential = {head.has_authorization ? Kind::api_key : Kind::certificate, *digest};
  if (const auto timeout = transport::parse_timeout(head.timeout)) origin.deadline = now + *timeout;
  return origin;
}

transport::Status status_of(const Refusal& refusal) {
  wire::ErrorInfo info{refusal.reason(), {}, refusal.retry_after()};
  for (const auto& [name, value] : refusal.metadata())
    info.metadata[name] = ascii_prefix(value, max_message_bytes);
  const grpc::Status status =
      wire::error_status(static_cast<grpc::StatusCode>(refusal.code()), info,
                         ascii_prefix(refusal.what(), max_message_bytes));
  return {status.error_code(), status.error_message(), status.error_details()};
}

std::optional<Refusal> prefix_fault(const transport::Prefix& prefix, std::size_t limit) {
  if (prefix.is_compressed)
    return Refusal(Code::unimplemented, "COMPRESSED_REQUEST", "a request must not be compressed");
  if (prefix.size <= limit) return std::nullopt;
  return Refusal(
      Code::resource_exhausted, "REQUEST_TOO_LARGE",
      fmt::format("the request is larger than max ({} vs. {} bytes)", prefix.size, limit),
      {{"limit", std::to_string(limit)}});
}

}  // namespace

Call::Exchange::~Exchange() {
  if (outcome) wipe(outcome->response.data(), outcome->response.size());
}

Call::Call(const Router& router, transport::Channel& channel, transport::Stream& stream)
    : router_(router),
      channel_(channel),
      stream_(&stream),
      origin_(origin_of(stream.head, channel.peer_of(stream), last_movement_)),
      holder_{origin_.address} {
  const auto found = router_.methods.find(stream.head.path);
  if (found != router_.methods.end()) method_ = &found->second;
}

template <class Error>
void Call::close(Error&& error) {
  status_ = status_of(dispatcher_.report(*method_, origin_, std::forward<Error>(error)));
  closed_ = true;
}

void Call::begin() {
  has_begun_ = true;
  if (!method_) {
    status_ = {static_cast<int>(Code::unimplemented), "this server has no such method"};
    closed_ = true;
    return;
  }
  if (method_->watched) origin_.watcher = weak_from_this();
  when_fresh(&Call::authorize);
}

void Call::authorize() {
  const bool is_stranger = method_->operation == anyone && !origin_.credential;
  const auto caller = is_stranger ? std::nullopt : dispatcher_.caller_with(origin_.credential);
  if (caller) holder_ = {*caller, true};
  if (caller || origin_.credential) channel_.identify(caller);
  try {
    dispatcher_.authorize(*method_, origin_);
  } catch (...) {
    close(std::current_exception());
  }
}

void Call::when_fresh(void (Call::*step)()) {
  Freshness* const freshness = dispatcher_.freshness_for(*method_);
  if (!freshness) {
    (this->*step)();
    return;
  }
  is_waiting_ = true;
  freshness_asked_ = Clock::now();
  const auto go_on = [step](Call& call, bool is_fresh) {
    call.is_waiting_ = false;
    if (call.ended_) return;
    if (is_fresh) {
      (call.*step)();
    } else {
      call.close(
          Refusal(Code::unavailable, "STORAGE_FAILED",
                  "this replica cannot read its database, and judged nothing: repeat the call", {},
                  outage_hint));
    }
    call.advance();
  };
  // A call that is cancelled must not stay in memory for as long as the database takes.
  freshness->await([weak = weak_from_this(), go_on](bool is_fresh) {
    if (const auto self = weak.lock()) (*self->post_)([=] { go_on(*self, is_fresh); });
  });
}

// Each event changes the state, and then calls this.
void Call::advance() {
  if (ended_) return;
  if (!has_begun_) begin();
  while (send_next() || read_next()) {
  }
  if (!ended_) channel_.touch(*stream_);
}

bool Call::read_next() {
  if (ended_ || closed_ || is_waiting_ || !has_room()) return false;
  transport::MessageReader& input = stream_->input;
  const auto prefix = input.prefix();
  if (auto fault = prefix ? prefix_fault(*prefix, router_.max_request_bytes) : std::nullopt) {
    close(std::move(*fault));
    // Clients know a request that is too large by its lack of a reason, as with any gRPC server.
    if (!prefix->is_compressed) status_.details.clear();
  } else if (auto request = input.take()) {
    request_ = std::move(request);
    if (!method_->streaming) {
      closed_ = stream_->discards_input = true;
      input = {};
    }
    if (!method_->streaming && Clock::now() - freshness_asked_ < prompt_request) {
      submit_request();
    } else {
      when_fresh(&Call::submit_request);
    }
  } else if (!stream_->has_input_ended) {
    channel_.ask_for_more(*stream_);
    return false;
  } else if (method_->streaming && input.empty()) {
    closed_ = true;
  } else {
    close(Refusal(Code::invalid_argument, "MALFORMED_REQUEST",
                  input.empty() ? "the call ended without a request"
                                : "the call ended in the middle of a request"));
  }
  return true;
}

// The exchange lasts until it has an outcome, and is no longer being decoded.
std::function<void(Outcome)> Call::outcome_to(Exchange& exchange) {
  return [self = shared_from_this(), &exchange, &traffic = channel_.traffic()](Outcome outcome) {
    const auto parcel = Parcel::wrap(std::move(outcome), traffic, self->holder_);
    (*self->post_)([self, &exchange, parcel] { self->conclude(exchange, parcel->open()); });
  };
}

void Call::conclude(Exchange& exchange, std::optional<Outcome> outcome) {
  exchange.admission.lease.reset();
  if (ended_ && outcome && outcome->error) dispatcher_.report(*method_, origin_, outcome->error);
  const bool is_lost = !outcome;
  exchange.outcome = std::move(outcome).value_or(Outcome());
  if (is_lost && !ended_) {
    // A status would say that nothing was done.
    channel_.reset(*stream_);
    end();
  }
  advance();
}

void Call::submit_request() {
  Exchange& exchange = exchanges_.emplace_back();
  auto request = std::exchange(request_, std::nullopt).value_or(transport::Buffer());
  if (request.size() <= small_request_bytes) {
    admit(exchange, dispatcher_.submit(*method_, origin_, request.view(), outcome_to(exchange)));
    return;
  }
  channel_.note_work();
  is_waiting_ = true;
  decoding_bytes_ = request.capacity();
  const auto admitted = [self = shared_from_this(), &exchange](Dispatcher::Admission admission) {
    (*self->post_)(
        [self, &exchange, kept = std::make_shared<decltype(admission)>(std::move(admission))] {
          self->is_waiting_ = false;
          self->decoding_bytes_ = 0;
          exchange.decoding.reset();
          self->admit(exchange, std::move(*kept));
          self->advance();
        });
  };
  exchange.decoding = dispatcher_.submit_later(*method_, origin_, std::move(request),
                                               outcome_to(exchange), admitted);
}

// A refused request ends the call, but only after the earlier ones are answered.
void Call::admit(Exchange& exchange, Dispatcher::Admission admission) {
  if (admission.refusal) {
    status_ = status_of(*admission.refusal);
    closed_ = true;
    exchanges_.remove_if([&](const Exchange& each) { return &each == &exchange; });
    return;
  }
  if (admission.answer) exchange.outcome = {{}, std::move(*admission.answer)};
  // A worker's outcome can arrive before its admission does.
  if (exchange.outcome) admission.lease.reset();
  exchange.admission = std::move(admission);
  if (exchange.outcome) return;
  if (ended_) {
    dispatcher_.cancel(exchange.admission.task);
  } else {
    channel_.note_work();
  }
}

void Call::update(std::string response) {
  (*post_)([self = shared_from_this(), response = std::move(response)] {
    if (self->ended_) return;
    if (self->exchanges_.empty() || self->is_waiting_) self->exchanges_.emplace_back();
    self->exchanges_.back().outcome = {{}, response};
    self->advance();
  });
}

bool Call::send_next() {
  if (ended_) return false;
  if (exchanges_.empty()) {
    const bool is_watching = method_ != nullptr && method_->watched && status_.code == 0;
    if (closed_ && !is_waiting_ && !is_watching) end();
    return false;
  }
  Exchange& first = exchanges_.front();
  if (!first.outcome || first.decoding || !stream_->output.empty()) return false;
  if (first.outcome->error) {
    close(first.outcome->error);
    end();
    return false;
  }
  channel_.send(*stream_, first.outcome->response);
  exchanges_.pop_front();
  return true;
}

// Small batches are not split, so it takes one for each thread, and some spare, to use them all.
bool Call::has_room() const {
  std::size_t bytes = stream_->output.size();
  for (const Exchange& exchange : exchanges_) bytes += exchange.admission.bytes;
  return bytes < window_bytes && exchanges_.size() < dispatcher_.threads() + 2 &&
         (!is_working() || dispatcher_.may_read_ahead(holder_.name));
}

bool Call::is_working() const {
  return std::ranges::any_of(exchanges_, [](const Exchange& each) { return !each.outcome; });
}

// What is in a queue counts there. All else counts as traffic.
void Call::settle() {
  last_movement_ = Clock::now();
  const std::size_t requests =
      stream_->input.memory() + decoding_bytes_ + (request_ ? request_->capacity() : 0);
  std::size_t replies = stream_->output.capacity();
  for (const Exchange& exchange : exchanges_)
    replies += exchange.outcome ? exchange.outcome->response.size() : 0;
  const std::size_t bytes = requests + replies + (is_working() ? 0 : open_call_bytes);
  if (!hold_ && bytes == 0) return;
  if (!hold_) {
    hold_.emplace(channel_.traffic(), [weak = weak_from_this()] {
      if (const auto self = weak.lock())
        (*self->post_)([self] { self->abort(self->dispatcher_.overloaded()); });
    });
  }
  using enum transport::Traffic;
  const auto kind = replies > requests ? unread_reply : unfinished_request;
  hold_->set(holder_, requests + replies == 0 ? open_call : kind, bytes);
}

void Call::check_time(Clock::time_point now) {
  if (now > origin_.deadline && !ended_) {
    abort({Code::deadline_exceeded, "DEADLINE_EXCEEDED", "the call's deadline has passed"});
    return;
  }
  if (holder_.is_known || now - last_movement_ < dispatcher_.limits().transport.idle) return;
  const bool is_watching = !ended_ && closed_ && stream_->output.empty();
  if (ended_ || !(is_watching || is_waiting_ || is_working()))
    abort({Code::unavailable, "IDLE", "a call with no credential may not stay idle"});
}

void Call::stop() {
  if (ended_) return;
  status_ = status_of(Dispatcher::shutting_down());
  end();
}

void Call::abort(const Refusal& refusal) {
  if (!stream_) return;
  if (method_ && !ended_ && !is_working()) dispatcher_.report(*method_, origin_, refusal);
  channel_.abort(*stream_, status_of(refusal));
  end();
}

void Call::detach() {
  stream_ = nullptr;
  hold_.reset();
  end();
}

void Call::end() {
  if (std::exchange(ended_, true)) return;
  if (stream_) channel_.finish(*stream_, std::move(status_));
  request_.reset();
  std::erase_if(exchanges_, [](const Exchange& each) { return each.outcome && !each.decoding; });
  for (const Exchange& exchange : exchanges_) {
    const TaskPtr& task = exchange.decoding ? exchange.decoding : exchange.admission.task;
    if (task) dispatcher_.cancel(task);
  }
}

}  // namespace pairgate::service
