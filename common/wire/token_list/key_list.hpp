// The signed list of token keys, in format 1, and the rules that keep a holder from being given a
// key of their own. docs/reference/formats.md describes it.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "token_list/signed_list.hpp"

namespace pairgate::v1 {
class ListTokenKeysResponse;
class TokenKey;
}  // namespace pairgate::v1

namespace pairgate::token_list {

inline constexpr std::chrono::days least_window{1};
inline constexpr std::chrono::hours least_notice{1};
inline constexpr std::chrono::hours least_grace{1};
inline constexpr std::size_t max_entries = 100'000;
// So that the RSA signatures of one request fit gRPC's default limit.
inline constexpr std::size_t max_issue_count = 4096;

inline constexpr std::string_view signing_dst = "PAIRGATE-TOKEN-LIST-V1";

struct Entry {
  std::size_t position;
  Bytes encoding;
  TokenKey key;
};

using EntryPtr = std::shared_ptr<const Entry>;

class KeyList : public SignedList {
 public:
  using Names = std::map<std::string, std::vector<EntryPtr>, std::less<>>;

  // With no entries yet.
  explicit KeyList(Bytes list_key);

  // Throws KeyListError, naming the rule that the entry breaks.
  void append(Bytes encoding);
  // Takes the next page from a server, and returns whether the list is now whole and signed.
  bool extend(const v1::ListTokenKeysResponse& response);

  const std::vector<EntryPtr>& entries() const { return entries_; }
  // Each name's entries, oldest first.
  const Names& names() const { return names_; }
  std::span<const EntryPtr> versions(std::string_view name) const;
  // Null if there is none.
  EntryPtr find(std::string_view name, std::uint32_t version) const;

  TokenKeyList published() const;
  // From TokenKeyList::encoding. Throws KeyListError.
  static KeyList decode(ByteView encoding);

 private:
  void check_rules(const TokenKey& key) const;

  std::vector<EntryPtr> entries_;
  Names names_;
  std::set<openssl::Sha256::Digest> public_keys_;
};

Bytes encode(const TokenKey& key);
TokenKey read(const v1::TokenKey& message);
void write(const TokenKey& key, v1::TokenKey& out);

}  // namespace pairgate::token_list
