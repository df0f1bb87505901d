#include "token_list/signed_list.hpp"

#include <fmt/format.h>

#include "base/packing.hpp"
#include "pairgate/bls.hpp"

namespace pairgate::token_list {

void SignedList::set_list_key(Bytes list_key) {
  list_key_ = std::move(list_key);
  hash_ = openssl::Sha256().add(view_of(kind_->dst)).add(list_key_).finish();
}

void SignedList::chain(ByteView entry) {
  earlier_hashes_.push_back(hash_);
  hash_ = openssl::Sha256().add(hash_).add(entry).finish();
  signature_.clear();
  ++size_;
}

std::string SignedList::head() const { return Head{size_, hash_}.text(); }

void SignedList::check_head(const Head& other) const {
  if (other.size > size_) {
    throw KeyListError(fmt::format(
        "cannot tell whether the lists agree: that head is of {} entries, and {} has only {} here. "
        "The server is hiding entries, has lost them, or keeps two lists. Have the other holder "
        "check {}",
        other.size, kind_->name, size_, head()));
  }
  if (other.hash == (other.size == size_ ? hash_ : earlier_hashes_[other.size])) return;
  // Every list extends that of a holder who has seen no signer yet.
  if (list_key_.empty()) return;
  if (other.size == 0 && other.hash == openssl::Sha256().add(view_of(kind_->dst)).finish()) return;
  throw KeyListError(fmt::format(
      "{} has forked: neither of {} and this holder's {} extends the other. If both are from one "
      "server, it has shown their holders different lists, and may be able to tell them apart",
      kind_->name, other.text(), head()));
}

Bytes SignedList::statement() const {
  Bytes out;
  put_number(out, size_, 8);
  put_bytes(out, hash_);
  return out;
}

void SignedList::accept(Bytes signature) {
  if (size_ == 0 || (!signature_.empty() && signature == signature_)) return;
  const VerifyItem item{std::string(suite_alias(signing_suite)), list_key_, statement(), signature,
                        std::string(kind_->dst)};
  if (!bls::verify(item).valid)
    throw KeyListError(fmt::format("{} was rewritten: its signature does not match", kind_->name));
  signature_ = std::move(signature);
}

// The first signer that is seen is the only one from then on.
void SignedList::check_continues(Bytes list_key, std::size_t total) {
  if (size_ == 0) {
    set_list_key(std::move(list_key));
  } else if (list_key != list_key_) {
    throw KeyListError(
        fmt::format("{} has another signer than before: {}", kind_->name, kind_->if_other_signer));
  } else if (total < size_) {
    throw KeyListError(fmt::format("{} was cut from {} entries to {}{}", kind_->name, size_, total,
                                   kind_->if_cut));
  }
}

}  // namespace pairgate::token_list
