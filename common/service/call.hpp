#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "service/dispatcher.hpp"
#include "transport/stream.hpp"

namespace pairgate::service {

// What a host's calls go to.
struct Router {
  Dispatcher& dispatcher;
  std::size_t max_request_bytes;
  std::unordered_map<std::string, Method> methods{};  // by "/SERVICE/METHOD"
};

// One call. It runs a job for each request, and sends their responses in order. A unary call is a
// stream of one request, which lets a stranger be refused before that request is read.
//
// It stops reading while a few responses are unsent, which HTTP/2 flow control passes on to the
// caller. If it is cancelled or expires, its jobs' remaining slices are dropped. All but update()
// runs on its connection's thread.
class Call final : public transport::Handler,
                   public Watcher,
                   public std::enable_shared_from_this<Call> {
 public:
  Call(const Router& router, transport::Channel& channel, transport::Stream& stream);

  void advance() override;
  void settle() override;
  void check_time(Clock::time_point now) override;
  void stop() override;
  void detach() override;

  void update(std::string response) override;

 private:
  struct Exchange {
    ~Exchange();

    Dispatcher::Admission admission;
    TaskPtr decoding;  // while a worker has yet to admit it
    std::optional<Outcome> outcome;
  };

  void begin();
  void when_fresh(void (Call::*step)());
  void authorize();

  bool read_next();
  void submit_request();
  std::function<void(Outcome)> outcome_to(Exchange& exchange);
  void conclude(Exchange& exchange, std::optional<Outcome> outcome);
  void admit(Exchange& exchange, Dispatcher::Admission admission);
  bool has_room() const;
  bool is_working() const;
  bool send_next();

  template <class Error>
  void close(Error&& error);
  void abort(const Refusal& refusal);
  void end();

  const Router& router_;
  Dispatcher& dispatcher_ = router_.dispatcher;
  transport::Channel& channel_;
  transport::Stream* stream_;  // null once it has gone, and then so may the channel
  std::shared_ptr<const transport::Post> post_ = channel_.post();
  const Method* method_ = nullptr;
  Clock::time_point last_movement_ = Clock::now();
  Origin origin_;
  transport::Holder holder_;  // fixed once it is authorized
  std::optional<transport::Quota::Hold> hold_;
  Clock::time_point freshness_asked_;

  std::optional<transport::Buffer> request_;  // whole, and waiting for the records to be fresh
  std::size_t decoding_bytes_ = 0;
  std::list<Exchange> exchanges_;  // read, and not yet answered
  transport::Status status_;
  bool has_begun_ = false;
  bool is_waiting_ = false;  // for the records to be fresh, or for a request to be decoded
  bool closed_ = false;      // nothing more will be read
  bool ended_ = false;       // nor sent
};

}  // namespace pairgate::service
