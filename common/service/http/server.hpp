// HTTP/1.1, with one request on each connection, within limits of size, number and time.
#pragma once

#include <openssl/types.h>

#include <chrono>
#include <functional>
#include <memory>
#include <variant>

#include "http/message.hpp"
#include "wire/address.hpp"

namespace pairgate::http {

struct Limits {
  std::size_t connections = 64;
  std::uint32_t header_bytes = 8 << 10;
  std::uint32_t body_bytes = 0;  // with none, a request ends with its headers
  std::size_t worker_threads = 0;
  std::size_t deferred_answers = 0;  // running or waiting
  std::chrono::milliseconds time_to_receive = std::chrono::seconds(10);
  std::chrono::milliseconds time_to_send = std::chrono::seconds(30);
  std::chrono::milliseconds lifetime = std::chrono::hours(24);  // of a connection, in all
};

struct Options {
  wire::Address address;  // port 0 picks a free one
  const char* subject;    // as in "cannot serve metrics"
  Limits limits{};
  Headers headers{};       // on every response
  SSL_CTX* tls = nullptr;  // with its certificate, its key and tls::apply_server_policy()
};

// A response that may have to wait, and so is made on a worker thread.
using Deferred = std::function<Response()>;
using Answer = std::variant<Response, Deferred>;

// Why a request gets no answer of its own.
enum class Fault { malformed, headers_too_large, body_too_large, busy, exception };

// These run on the network thread, and must not wait.
struct Handler {
  std::function<Answer(const Request&)> answer;
  std::function<Response(Fault)> refuse;
  // Told of each exception, on a worker thread too.
  std::function<void(const std::exception&)> report = [](const std::exception& /*error*/) {};
};

class Server {
 public:
  // Throws std::runtime_error if the address cannot be bound.
  explicit Server(Options options);
  // Drops the connections, and waits for the answers that are being made.
  ~Server();

  // Serves from now on, on threads of its own. Call it once.
  void start(Handler handler);

  // For later connections, in place of Options::tls. Any thread may call it.
  void replace_tls(SSL_CTX* tls);

  // With the port that was bound.
  const wire::Address& address() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate::http
