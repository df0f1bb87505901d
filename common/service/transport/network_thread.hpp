#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <set>
#include <thread>

#include "proxy/proxy.hpp"
#include "transport/link.hpp"
#include "transport/server.hpp"
#include "transport/throttle.hpp"

namespace pairgate::transport {

class Connection;

// What all of a server's connections have in common.
struct Shared {
  std::shared_ptr<Quota> connections;
  std::shared_ptr<Quota> traffic;
  proxy::Trusted proxies;
  std::unique_ptr<TlsContext> tls;  // null for plaintext
  Options options;
  Application application;
};

// A thread, and the connections that take turns on it.
class NetworkThread {
 public:
  explicit NetworkThread(const Shared& shared);

  // These are for any thread. The last three are called in this order.
  boost::asio::io_context& context() { return context_; }
  void start();
  void adopt(Socket socket);
  void stop(Clock::time_point deadline);
  void wait_for_handlers() { released_.wait(); }
  void join();

  // These are for its connections.
  const Shared& shared() const { return shared_; }
  const std::shared_ptr<const Post>& post() const { return post_; }
  Throttle& throttle() { return throttle_; }
  // For accepting and for handshakes, which take one turn between them however many wait. So a
  // crowd of newcomers delays open connections little, and is accepted no faster than it is served.
  void admit(std::function<void()> step);
  // While calls are being served, admissions rest for as long as they work.
  void note_call(Clock::time_point now) { last_call_ = now; }
  void forget(const std::shared_ptr<Connection>& connection) { connections_.erase(connection); }

 private:
  void run();
  void await_admission();
  void admit_next();
  void sweep();

  const Shared& shared_;
  boost::asio::io_context context_{1};
  boost::asio::steady_timer sweep_timer_{context_};
  std::future<void> released_;  // when no copy of post_ is left
  std::shared_ptr<const Post> post_;
  Throttle throttle_;
  std::set<std::shared_ptr<Connection>> connections_;
  std::deque<std::function<void()>> admissions_;
  boost::asio::steady_timer admission_timer_{context_};
  Clock::time_point rest_end_;
  Clock::time_point last_call_;
  bool awaits_admission_ = false;
  bool is_stopping_ = false;
  std::jthread thread_;
};

}  // namespace pairgate::transport
