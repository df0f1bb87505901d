#pragma once

#include <openssl/types.h>

#include <boost/asio/ip/tcp.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tls/certificates.hpp"
#include "transport/tls_context.hpp"

namespace pairgate::transport {

using Socket = boost::asio::ip::tcp::socket;

// A client's bytes: a socket, a proxy's header if there is one, and TLS. No call waits.
class Link {
 public:
  enum class Next : std::uint8_t { go_on, wait_to_read, wait_to_write, close };

  struct Progress {
    Next next;
    std::size_t bytes = 0;
  };

  // With no context, it is plaintext. Throws if the client has already gone.
  Link(Socket socket, TlsContext* tls);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  Socket& socket() { return socket_; }
  // The client's, once a proxy has named one.
  const boost::asio::ip::tcp::endpoint& source() const { return source_; }
  // Otherwise a header is skipped, so that a proxy which was not listed is still served.
  void trust_proxy_header() { trusts_header_ = true; }

  // Call it until it says go_on. Then the rest may be used.
  Next open();
  std::optional<tls::Digest> certificate() const;
  Progress read(std::span<char> room);
  // After a wait, offer the same bytes again.
  Progress write(std::string_view bytes);

  // What OpenSSL may hold, beyond an open link's.
  std::size_t handshake_memory() const;
  // Whether the client's machine has acknowledged all that was written.
  bool is_delivered();

 private:
  Next read_proxy_header();
  Progress after_tls(int result);

  Socket socket_;
  boost::asio::ip::tcp::endpoint source_;
  bool awaits_header_ = true;
  bool trusts_header_ = false;
  std::string first_bytes_;  // taken from the socket while they might have been a header
  TlsContext* context_;
  int records_in_step_ = 0;
  std::unique_ptr<SSL, void (*)(SSL*)> tls_;
};

}  // namespace pairgate::transport
