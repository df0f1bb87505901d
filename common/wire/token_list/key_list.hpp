// The signed list of token keys, in format 1, and the rules that keep a holder from being given a
// key of their own. docs/reference/formats.md describes it.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "openssl/sha256.hpp"
#include "pairgate/token.hpp"

namespace pairgate::v1 {
class TokenKey;
}

namespace pairgate::token_list {

inline constexpr std::chrono::days least_window{1};
inline constexpr std::chrono::hours least_notice{1};
inline constexpr std::chrono::hours least_grace{1};
inline constexpr std::size_t max_entries = 100'000;
// So that the RSA signatures of one request fit gRPC's default limit.
inline constexpr std::size_t max_issue_count = 4096;

inline constexpr Suite signing_suite = Suite::g1_basic;
inline constexpr std::string_view signing_dst = "PAIRGATE-TOKEN-LIST-V1";

struct Entry {
  std::size_t position;
  Bytes encoding;
  TokenKey key;
};

using EntryPtr = std::shared_ptr<const Entry>;

class KeyList {
 public:
  using Names = std::map<std::string, std::vector<EntryPtr>, std::less<>>;

  // With no entries yet.
  explicit KeyList(Bytes list_key);

  // Throws KeyListError, naming the rule that the entry breaks.
  void append(Bytes encoding);
  // Throws KeyListError unless this is the list key's signature on statement(). An empty list needs
  // none.
  void accept(Bytes signature);

  const Bytes& list_key() const { return list_key_; }
  const std::vector<EntryPtr>& entries() const { return entries_; }
  std::size_t size() const { return entries_.size(); }
  // Each name's entries, oldest first.
  const Names& names() const { return names_; }
  std::span<const EntryPtr> versions(std::string_view name) const;
  // Null if there is none.
  EntryPtr find(std::string_view name, std::uint32_t version) const;

  Bytes statement() const;
  // Empty if an entry was appended since accept().
  const Bytes& signature() const { return signature_; }
  TokenKeyList published() const;
  // From TokenKeyList::encoding. Throws KeyListError.
  static KeyList decode(ByteView encoding);

 private:
  void check_rules(const TokenKey& key) const;

  Bytes list_key_;
  std::vector<EntryPtr> entries_;
  Names names_;
  std::set<openssl::Sha256::Digest> public_keys_;
  openssl::Sha256::Digest hash_;
  Bytes signature_;
};

Bytes encode(const TokenKey& key);
TokenKey read(const v1::TokenKey& message);
void write(const TokenKey& key, v1::TokenKey& out);

}  // namespace pairgate::token_list
