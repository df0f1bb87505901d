// An append-only list under one key's signature: the list of token keys, and a toll's schedule.
// docs/reference/formats.md describes it.
#pragma once

#include <vector>

#include "openssl/sha256.hpp"
#include "pairgate/token.hpp"
#include "token_list/head.hpp"

namespace pairgate::token_list {

inline constexpr Suite signing_suite = Suite::g1_basic;

// The chain of hashes and its signature. A subclass keeps the entries, and has rules for them.
// Failures are KeyListError.
class SignedList {
 public:
  struct Kind {
    std::string_view dst;
    // For messages.
    std::string_view name;
    std::string_view if_other_signer;
    std::string_view if_cut;
  };

  const Bytes& list_key() const { return list_key_; }
  std::size_t size() const { return size_; }
  // "SIZE:HASH". Two holders with the same head were shown the same list.
  std::string head() const;
  // Returns only if this list is the one with that head, or extends it. A longer head cannot be
  // judged, and fails too: so bring this list up to date first.
  void check_head(const Head& other) const;

  // What the list key signs.
  Bytes statement() const;
  // Checks that this is its signature. An empty list needs none.
  void accept(Bytes signature);
  // Empty if an entry was appended since accept().
  const Bytes& signature() const { return signature_; }

 protected:
  explicit SignedList(const Kind& kind) : kind_(&kind) {}

  void set_list_key(Bytes list_key);
  void chain(ByteView entry);

  // Gives `append` the entries of the next page of a server's list, which has `total` of them.
  // Returns whether this list is now whole and signed.
  template <class Page, class Append>
  bool take_page(const Page& page, std::size_t total, Append append) {
    check_continues(bytes_of(page.list_key()), total);
    for (const std::string& entry : page.entries()) append(entry);
    if (size_ < total) return false;
    accept(bytes_of(page.signature()));
    return true;
  }

 private:
  void check_continues(Bytes list_key, std::size_t total);

  const Kind* kind_;
  Bytes list_key_;
  std::size_t size_ = 0;
  openssl::Sha256::Digest hash_{};
  std::vector<openssl::Sha256::Digest> earlier_hashes_;  // at each smaller size
  Bytes signature_;
};

}  // namespace pairgate::token_list
