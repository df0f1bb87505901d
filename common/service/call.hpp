#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/async_stream.h>
#include <grpcpp/support/byte_buffer.h>

#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "service/dispatcher.hpp"

namespace pairgate::service {

// One call, on a completion queue. It runs a job for each request, and writes their responses in
// order. A unary call is a stream of one request, which lets a stranger be refused before that
// request is read.
//
// It stops reading while a few responses are unwritten, which HTTP/2 flow control passes on to the
// caller. If it is cancelled or expires, its jobs' remaining slices are dropped.
class Call final : public Watcher, public std::enable_shared_from_this<Call> {
 public:
  using Stream = grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

  // `presence` is held for as long as the call lasts.
  Call(Dispatcher& dispatcher, const Method& method, std::shared_ptr<void> presence);

  // `request` asks gRPC for the method's next call. `arrived` is called when there is one.
  void await(const std::function<void(grpc::ServerContext&, Stream&, void* tag)>& request,
             std::function<void()> arrived);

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

  void when_fresh(Lock lock, void (Call::*step)());
  void authorize();
  void submit_request();
  template <class Error>
  void close(Error&& error);
  void advance(Lock lock);
  void write_next();
  bool has_room() const;

  std::shared_ptr<void> presence_;
  Dispatcher& dispatcher_;
  const Method& method_;
  std::function<void()> arrived_;
  grpc::ServerContext context_;
  Stream stream_{&context_};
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
