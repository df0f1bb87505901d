#pragma once

#include <grpcpp/generic/async_generic_service.h>

#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "service/dispatcher.hpp"

namespace pairgate::service {

// Where a host's calls come from, and what they go to.
struct Router {
  struct Route {
    Method method;
    // Each open call has a copy, if the method has max_calls.
    std::shared_ptr<void> place = std::make_shared<int>();
  };

  Dispatcher& dispatcher;
  std::unordered_map<std::string, Route> routes{};  // by "/SERVICE/METHOD"
  grpc::AsyncGenericService source{};
};

// One call, on a completion queue. It runs a job for each request, and writes their responses in
// order. A unary call is a stream of one request, which lets a stranger be refused before that
// request is read.
//
// It stops reading while a few responses are unwritten, which HTTP/2 flow control passes on to the
// caller. If it is cancelled or expires, its jobs' remaining slices are dropped.
class Call final : public Watcher, public std::enable_shared_from_this<Call> {
 public:
  // `presence` is held for as long as the call lasts.
  Call(Router& router, grpc::ServerCompletionQueue& queue, std::shared_ptr<void> presence);

  // Asks gRPC for a call. When there is one, a new Call asks for the next.
  void await();

  void update(std::string response) override;

  // For every tag that the completion queue gives.
  static void deliver(void* tag, bool ok);

 private:
  using Lock = std::unique_lock<std::mutex>;

  // An operation in progress, which keeps the call alive.
  struct Event {
    void (Call::*handle)(bool ok);
    std::shared_ptr<Call> call{};
  };

  struct Exchange {
    Dispatcher::Admission admission;
    bool done = false;
    Outcome outcome;
  };

  void* begin(Event& event);
  void on_arrival(bool ok);
  void on_read(bool ok);
  void on_written(bool ok);
  void on_finished(bool /*ok*/) {}
  void on_over(bool ok);

  grpc::Status find_method();
  void when_fresh(Lock lock, void (Call::*step)());
  void authorize();
  void submit_request();
  template <class Error>
  void close(Error&& error);
  void advance(Lock lock);
  void write_next();
  bool has_room() const;

  std::shared_ptr<void> presence_;
  Router& router_;
  Dispatcher& dispatcher_ = router_.dispatcher;
  grpc::ServerCompletionQueue& queue_;
  const Method* method_ = nullptr;  // set once it has arrived, unless it has ended at once
  std::shared_ptr<void> place_;
  grpc::GenericServerContext context_;
  grpc::GenericServerAsyncReaderWriter stream_{&context_};
  Origin origin_;
  Clock::time_point arrival_time_;
  grpc::ByteBuffer incoming_;

  Event arrival_{&Call::on_arrival};
  Event read_{&Call::on_read};
  Event written_{&Call::on_written};
  Event finished_{&Call::on_finished};
  Event over_{&Call::on_over};

  std::mutex mutex_;
  std::list<Exchange> exchanges_;  // read, and not yet answered
  grpc::Status status_;
  bool reading_ = false;  // or waiting, before the next read, for the records to be fresh
  bool writing_ = false;
  bool closed_ = false;  // nothing more will be read
  bool ended_ = false;   // nor written
};

}  // namespace pairgate::service
