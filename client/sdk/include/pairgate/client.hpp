// The client of a pairgated server.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "pairgate/types.hpp"

namespace pairgate {

struct ClientOptions {
  // HOST:PORT, with an IPv6 address in brackets. "localhost" means 127.0.0.1.
  std::string server = "127.0.0.1:50051";
  // Plaintext, which is allowed to a loopback address only. This release has no other transport.
  bool insecure = false;
  // How long the server may take to describe itself, which it does before any other call.
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(5);
  // How long it may take over each request that a call is split into. A server that has died or
  // frozen is noticed within about 20 seconds, however long this is.
  std::chrono::milliseconds request_timeout = std::chrono::minutes(5);
};

// The server could not be reached, or refused or failed a call. This says nothing about whether any
// signature is valid.
class ServiceError : public std::runtime_error {
 public:
  // gRPC's canonical status codes.
  enum class Code {
    cancelled = 1,
    unknown = 2,
    invalid_argument = 3,
    deadline_exceeded = 4,
    not_found = 5,
    already_exists = 6,
    permission_denied = 7,
    resource_exhausted = 8,
    failed_precondition = 9,
    aborted = 10,
    out_of_range = 11,
    unimplemented = 12,
    internal = 13,
    unavailable = 14,
    data_loss = 15,
    unauthenticated = 16,
  };

  ServiceError(Code code, std::string reason, const std::string& message)
      : std::runtime_error(message), code_(code), reason_(std::move(reason)) {}

  Code code() const noexcept { return code_; }
  // A constant for programs, such as "OVERLOADED". Empty if the failure came from the transport.
  const std::string& reason() const noexcept { return reason_; }

 private:
  Code code_;
  std::string reason_;
};

struct ServerInfo {
  // Each is the largest value accepted. The client splits its input to fit the first two; an item
  // that is past the others, or alone past the first, gets the verdict Reason::too_large.
  struct Limits {
    std::size_t max_request_bytes = 0;
    std::size_t max_batch_items = 0;
    std::size_t max_aggregate_keys = 0;
    std::size_t max_shared_message_bytes = 0;  // an aggregate's keys times its one message's length
  };

  std::string version;
  std::string kernel;
  std::vector<std::string> suites;  // IDs
  Limits limits;
  std::size_t threads = 0;
};

// Gives the next item, or nothing at the end, after which it is not called again.
using ItemSource = std::function<std::optional<VerifyItem>()>;
// Takes the verdict on the next item.
using VerdictSink = std::function<void(const Verdict&)>;

// Safe to share between threads. Every call blocks, and throws ServiceError if the server fails it.
class Client {
 public:
  // Connects on first use. Throws std::invalid_argument if the address is malformed, if it is not a
  // loopback address, if `insecure` is not set, or if a timeout is not positive.
  explicit Client(const ClientOptions& options);
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  // Asks the server each time.
  ServerInfo server_info() const;

  // One signature, or one aggregate.
  Verdict verify(const VerifyItem& item) const;

  // One verdict for each item, in order, for any number of items. Throws std::invalid_argument if
  // there are none, so that an empty batch cannot pass for a valid one.
  std::vector<Verdict> verify_batch(std::span<const VerifyItem> items) const;

  // Gives `sink` one verdict for each item of `source`, in order, and returns how many there were.
  // Memory is constant: the source runs at most a few batches ahead of the sink. Both are called on
  // this thread only. If the source throws, the items that it gave are judged first, and then its
  // exception is passed on; the sink's is passed on at once. Verdicts given before a ServiceError
  // stay true.
  std::uint64_t verify_stream(const ItemSource& source, const VerdictSink& sink) const;

  // The sum of any number of signatures, compressed. Throws InputError, naming the index, if one is
  // malformed or outside its subgroup, and std::invalid_argument if there are none.
  Bytes aggregate(Suite suite, std::span<const Bytes> signatures) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate
