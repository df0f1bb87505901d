// Making keys and certificates.
#pragma once

#include <cstdint>
#include <string>

#include "tls/names.hpp"
#include "tls/x509.hpp"

namespace pairgate::tls {

struct Period {
  std::int64_t start = 0;
  std::int64_t end = 0;
};

// This clock and a peer's may both be wrong, so no period starts by them. This one lasts at least
// that long, and longer on a clock that shows a time before this program was written.
Period next_days(std::int64_t days);
// It ends on the date by which RFC 5280 says that a certificate has no end.
Period all_time();

// ECDSA on P-256.
Key generate_key();

// Its name depends on the key alone, so one made again for that key stands in for the first.
Certificate issue_root(const Key& key, Period period);

// Neither outlasts its issuer, or can be used in the other's role.
Certificate issue_server(const CertifiedKey& issuer, const Key& key, const Names& names,
                         Period period);
Certificate issue_client(const CertifiedKey& issuer, const Key& key, const std::string& caller,
                         Period period);

}  // namespace pairgate::tls
