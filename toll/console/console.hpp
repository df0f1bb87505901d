// The operator's web console.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "pairgate/client.hpp"
#include "wire/address.hpp"

namespace pairgate::toll {

struct ConsoleOptions {
  wire::Address listen;
  ClientOptions server;  // a toll server, as an operator
  // Made with a random password, for its owner only, if it is missing.
  std::filesystem::path password_file;
  // For HTTPS, in PEM. Without them, any address but loopback is refused.
  std::filesystem::path certificate{};
  std::filesystem::path private_key{};
  // Told of each sign-in, refusal and failure, with the browser's IP address. Events are constants.
  std::function<void(std::string_view event, std::string_view peer)> log{};
  std::string password_encoding{};  // if the user named one
};

// Serves on threads of its own until it is destroyed.
class Console {
 public:
  // Throws std::invalid_argument for a wrong option, and std::runtime_error if it cannot listen.
  explicit Console(ConsoleOptions options);
  ~Console();

  // With the port that was bound.
  std::string url() const;

  // Reads the certificate and its key again, if it has them. If they are unusable it throws as the
  // constructor does, and the earlier ones stay.
  void reload_certificate();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate::toll
