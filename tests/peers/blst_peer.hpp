// blst, an independent implementation, in a child process (tests/peers/blst).
//
//   scheme SUITE derive IKM INFO                      a secret
//   scheme SUITE derive_with_salt IKM SALT INFO       a secret
//   scheme SUITE public_key SECRET                    a point
//   scheme SUITE sign SECRET MESSAGE DST              a point
//   scheme SUITE prove_possession SECRET              a point
//   scheme SUITE aggregate SIGNATURES                 a point, or a reason
//   scheme SUITE verify KEYS MESSAGES SIGNATURE DST   "valid", or a reason
//   scheme SUITE verify_possession KEY PROOF          "valid", or a reason
//   point uncompressed POINT                          the same point
//   point outside_subgroup POINT                      its sum with a point of the cofactor's order
//   blind_sign SECRET POINTS                          their multiples, end to end, or "refused"
//   time WORK KEYS MESSAGES SIGNATURES                "valid" or "invalid", and CPU nanoseconds
//   time signing SECRETS MESSAGES SIGNATURES          likewise: "valid" if it signs the same
//   time blind_signing SECRETS POINTS SIGNATURES      likewise
//   time pairings COUNT                               likewise
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "pairgate/types.hpp"
#include "support/hex.hpp"

namespace pairgate::test {

class BlstPeer {
 public:
  // Throws if the peer has not been built. mcl-peer answers some of the `time` requests too.
  explicit BlstPeer(const std::string& program = "blst-peer");
  BlstPeer(const BlstPeer&) = delete;
  BlstPeer& operator=(const BlstPeer&) = delete;
  ~BlstPeer();

  // A field is a word, a suite, bytes or a list of bytes. Throws if the peer dies.
  template <class... Fields>
  std::string ask(std::string_view command, const Fields&... fields) {
    std::string request(command);
    ((request += ' ', request += encode(fields)), ...);
    return exchange(request + '\n');
  }

  template <class... Fields>
  Bytes ask_bytes(std::string_view command, const Fields&... fields) {
    return from_hex(ask(command, fields...));
  }

  // "valid", or the name of a Reason.
  std::string verify(const VerifyItem& item);

 private:
  static std::string_view encode(std::string_view word) { return word; }
  static std::string_view encode(Suite suite) { return suite_alias(suite); }
  static std::string encode(ByteView bytes) { return to_hex(bytes); }
  static std::string encode(const std::vector<Bytes>& list);
  std::string exchange(std::string_view request) const;

  pid_t process_ = 0;
  int socket_ = -1;
};

}  // namespace pairgate::test
