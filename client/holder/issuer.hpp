// The server, as a wallet sees it. Calls throw ServiceError.
#pragma once

#include "pairgate/connection.hpp"
#include "token_list/key_list.hpp"

namespace pairgate::holder {

struct Issuance {
  std::string key_name;
  std::uint32_t key_version;
  Bytes request_id;
  std::size_t count;
};

struct IssueReply {
  std::vector<Bytes> blind_signatures;
  bool repeat = false;
};

class Issuer {
 public:
  virtual ~Issuer() = default;

  // The server's list, which must continue this one. Throws KeyListError.
  virtual token_list::KeyList newer_list(token_list::KeyList known) const = 0;
  // Counts up `attempts` each time that it sends the request.
  virtual IssueReply issue(const TokenKey& key, ByteView request_id, std::span<const Bytes> blinded,
                           int& attempts) const = 0;
  virtual std::vector<Issuance> issuances() const = 0;

  virtual void check_deadline() const = 0;
  // `what` completes "the server ...".
  virtual ServiceError bad_response(const std::string& what) const = 0;
};

}  // namespace pairgate::holder
