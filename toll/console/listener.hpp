// The console's HTTP server. It passes on only what is within its limits, is addressed to it by
// name, and if it changes anything comes from one of its own pages.
#pragma once

#include <memory>

#include "console/http.hpp"
#include "wire/address.hpp"

namespace pairgate::toll::console {

class Listener {
 public:
  // With no certificate it speaks plain HTTP, on loopback only. Throws as Console does.
  Listener(const wire::Address& address, const std::filesystem::path& certificate,
           const std::filesystem::path& private_key);
  ~Listener();

  // `handle` is called on one thread, and must not wait.
  void start(std::function<Answer(const Request&)> handle);

  std::string url() const;
  std::uint16_t port() const;
  // Seconds since 1970, or 0 without HTTPS.
  std::int64_t certificate_expire_time() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate::toll::console
