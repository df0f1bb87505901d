#include "toll_rules/receipt_key.hpp"

#include <algorithm>

#include "openssl/hkdf.hpp"
#include "pairgate/bls.hpp"
#include "protocol/schedule.hpp"
#include "toll_store/periods.hpp"

namespace pairgate::toll::backend {
namespace {

// The head of a list has 40 bytes, so nobody is ever shown the signature of this.
constexpr std::string_view receipt_key_message = "pairgate toll 1 receipt key";
static_assert(receipt_key_message.size() != 40);

}  // namespace

std::shared_ptr<const ReceiptKey> ReceiptKey::derive(const Client& signer, std::string_view name,
                                                     const Bytes& list_key) {
  VerifyItem item{
      std::string(suite_alias(token_list::signing_suite)), list_key, bytes_of(receipt_key_message),
      signer.sign(name, view_of(receipt_key_message), 1).signature, std::string(schedule_dst)};
  auto key = bls::verify(item).valid ? std::make_shared<const ReceiptKey>(item.signature) : nullptr;
  wipe(item.signature.data(), item.signature.size());
  return key;
}

ReceiptKey::ReceiptKey(ByteView secret) {
  openssl::hkdf_sha256(seed_.value, secret, view_of("pairgate toll 1"), view_of("receipt key"));
  public_key_ = one_time::public_key(seed_.value);
}

std::string ReceiptKey::sign(const Digest& digest) const {
  return text_of(one_time::sign(seed_.value, digest));
}

bool ReceiptKey::has_signed(const Digest& digest, std::string_view signature) const {
  one_time::Signature fixed{};
  if (signature.size() != fixed.size()) return false;
  std::ranges::copy(view_of(signature), fixed.begin());
  return one_time::verify(public_key_, digest, fixed);
}

std::shared_ptr<const ReceiptKey> Receipts::key() {
  using std::chrono::steady_clock;
  if (const std::scoped_lock lock(mutex_); key_ || steady_clock::now() < next_try_) return key_;
  try {
    return required_key();
  } catch (const ServiceError&) {
    // Calls that need no pairgated must not each wait for it.
    const std::scoped_lock lock(mutex_);
    next_try_ = steady_clock::now() + std::chrono::seconds(2);
    return key_;
  }
}

std::shared_ptr<const ReceiptKey> Receipts::required_key() {
  if (const std::scoped_lock lock(mutex_); key_) return key_;
  const ScheduleKey listed = store_.read(schedule_key);
  if (listed.name.empty()) return nullptr;
  auto derived = ReceiptKey::derive(signer_, listed.name, listed.public_key);
  if (!derived) {
    throw ServiceError(ServiceError::Code::internal, "",
                       "its key \"" + listed.name + "\" is not the one that signed the schedule");
  }
  const std::scoped_lock lock(mutex_);
  list_key_ = listed.public_key;
  return key_ = std::move(derived);
}

void Receipts::follow(const Bytes& list_key) {
  const std::scoped_lock lock(mutex_);
  if (list_key != list_key_) key_.reset();
}

}  // namespace pairgate::toll::backend
