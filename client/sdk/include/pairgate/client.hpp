// The client of a pairgated server.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "pairgate/bls.hpp"
#include "pairgate/connection.hpp"
#include "pairgate/group.hpp"
#include "pairgate/ibe.hpp"
#include "pairgate/token.hpp"
#include "pairgate/types.hpp"

namespace pairgate {

struct ServerInfo {
  // Each is the largest value accepted. The client splits its input to fit the first two; an item
  // that is past the others, or alone past the first, gets the verdict Reason::too_large.
  struct Limits {
    std::size_t max_request_bytes = 0;
    std::size_t max_batch_items = 0;
    std::size_t max_aggregate_keys = 0;
    std::size_t max_shared_message_bytes = 0;  // an aggregate's keys times its one message's length
  };

  std::string version;
  std::string kernel;
  std::vector<std::string> suites;  // IDs
  Limits limits;
  std::size_t threads = 0;
  std::string caller{};                 // its name for us; empty if it runs with --insecure
  std::vector<std::string> problems{};  // why it is not ready, in sentences; empty if it is
};

struct KeyVersion {
  std::uint32_t version = 0;
  KeyState state{};
  Bytes public_key;  // compressed; empty if the version is corrupt
  std::chrono::sys_seconds create_time;
  std::optional<TokenKey> token_key{};  // for a token key, its entry in the list
};

// A key that the server keeps, without its secrets.
struct StoredKey {
  std::string name;
  KeyPurpose purpose{};
  std::string suite;                 // an ID
  std::string dst;                   // replaces the suite's domain tag, unless empty
  std::vector<KeyVersion> versions;  // from 1 upwards, and never empty
  std::string warning{};             // for whoever makes the key, if its suite is weak
};

struct Rotation {
  StoredKey key;
  std::uint32_t version = 0;  // the one that was added
};

struct Signed {
  Bytes signature;
  std::uint32_t key_version = 0;
};

struct SignedBatch {
  std::vector<Bytes> signatures;  // one for each message, in order
  std::uint32_t key_version = 0;
};

struct PossessionProof {
  Bytes proof;
  Bytes public_key;
  std::uint32_t key_version = 0;
  std::string suite{};  // an ID. With the public key and the proof, it makes a VerifyItem
};

// What one caller has been issued under one version of a token key.
struct TokenUsage {
  std::uint32_t key_version = 0;
  std::string caller;
  std::uint64_t issued = 0;
};

// Some of the requests for tokens that a caller was charged for, in the byte order of their ids.
struct IssuancePage {
  struct Request {
    std::string key_name;
    std::uint32_t key_version = 0;
    Bytes request_id;
    std::uint32_t count = 0;
  };

  std::vector<Request> requests;
  std::string next_page_token;  // empty on the last page
};

// Gives the next item, or nothing at the end, after which it is not called again.
using ItemSource = std::function<std::optional<VerifyItem>()>;
// Takes the verdict on the next item.
using VerdictSink = std::function<void(const Verdict&)>;

// Safe to share between threads, and cheap to copy: copies share the connection. A call blocks
// unless it is made through async(), and throws ServiceError if the server fails it.
class Client {
 public:
  // Connects on first use. Throws std::invalid_argument, naming the cause, if an option or the
  // profile is malformed, or if `insecure` comes with a credential or an address but loopback.
  explicit Client(const ClientOptions& options);

  // A copy whose calls fail with deadline_exceeded at this time, or this long from now. That covers
  // a call's every request, retry and wait.
  Client with_deadline(std::chrono::steady_clock::time_point deadline) const;
  Client with_timeout(std::chrono::milliseconds timeout) const;

  // Runs call(client, arguments...) on another thread, with copies of the arguments. For example:
  //   client.async(&Client::verify, item)
  //   client.async([&](const Client& same) { return wallet.issue(same, "tickets", 50); })
  // A view, such as a span, must last until the future is ready. The last copy of the client waits,
  // as it is destroyed, for the calls that remain.
  template <class Call, class... Arguments>
  auto async(Call call, Arguments... arguments) const {
    auto bound = [call = std::move(call),
                  ... arguments = std::move(arguments)](const Client& client) mutable {
      return std::invoke(call, client, arguments...);
    };
    using Task = std::packaged_task<decltype(bound(*this))(const Client&)>;
    const auto task = std::make_shared<Task>(std::move(bound));
    auto future = task->get_future();
    post([task](const Client& client) { (*task)(client); });
    return future;
  }

  // HOST:PORT or a list of them, wherever it came from.
  const std::string& address() const;

  // Asks the server each time.
  ServerInfo server_info() const;

  // One signature, aggregate or proof of possession.
  Verdict verify(const VerifyItem& item) const;

  // One verdict for each item, in order, for any number of items. Throws std::invalid_argument if
  // there are none, so that an empty batch cannot pass for a valid one.
  std::vector<Verdict> verify_batch(std::span<const VerifyItem> items) const;

  // Gives `sink` one verdict for each item of `source`, in order, and returns how many there were.
  // Memory is constant: the source runs at most a few batches ahead of the sink. Both are called on
  // this thread only. If the source throws, the items that it gave are judged first, and then its
  // exception is passed on; the sink's is passed on at once. Verdicts given before a ServiceError
  // stay true.
  std::uint64_t verify_stream(const ItemSource& source, const VerdictSink& sink) const;

  // The sum of any number of signatures, compressed. Throws InputError, naming the index, if one is
  // malformed or outside its subgroup, and std::invalid_argument if there are none.
  Bytes aggregate(Suite suite, std::span<const Bytes> signatures) const;

  // A result for each of any number of tasks, in order. A bad task gets a fault.
  std::vector<group::Result> compute(std::span<const group::Task> tasks) const;

  // Signing with a stored key. Version 0 is its newest.
  Signed sign(std::string_view name, ByteView message, std::uint32_t version = 0) const;
  // Any number of messages, all with one version, even if the key is rotated meanwhile. Throws
  // std::invalid_argument if there are none, and InputError if one alone fits no request.
  SignedBatch sign_batch(std::string_view name, std::span<const Bytes> messages,
                         std::uint32_t version = 0) const;
  // In the pop suites only.
  PossessionProof prove_possession(std::string_view name, std::uint32_t version = 0) const;

  // For the backend that accepts tokens of the key `name`: verifies one and marks it spent, in one
  // step. After a ServiceError, call again with the same context.
  Redemption redeem(std::string_view name, std::string_view token,
                    const SpendContext& context) const;
  // One result for each spend, in order, for any number of them. Throws std::invalid_argument if
  // there are none. After a ServiceError some may be spent: call again with the same contexts.
  std::vector<Redemption> redeem_batch(std::string_view name, std::span<const Spend> spends) const;
  // For pairgate::blind: signs 1 to 4,096 messages under a token key, and charges them. The same
  // request_id, of 1 to 64 bytes, with the same messages is not charged again.
  std::vector<Bytes> sign_blinded(std::string_view name, std::uint32_t version, ByteView request_id,
                                  std::span<const Bytes> blinded) const;
  // Up to 1,000 of our own charged requests. An empty token gives the first page.
  IssuancePage issuances(std::string_view page_token = {}) const;
  // Asks with no credential. Throws KeyListError. A Wallet also notices a list that was rewritten.
  TokenKeyList token_keys() const;
  std::vector<TokenUsage> token_usage(std::string_view name) const;
  // After a restore: gives the server TokenKeyList::encoding, and returns how many entries it
  // lacked.
  std::size_t restore_token_keys(ByteView list) const;
  // After a restore: accepts that tokens spent since the backup can be spent again. Returns how
  // many versions were suspended.
  std::size_t resume_redemption(std::string_view name) const;

  // The keys for pairgate::ibe. An identity's key is checked against its master key.
  ibe::MasterKey master_key(std::string_view name, std::uint32_t version = 0) const;
  ibe::IdentityKey extract_key(std::string_view name, std::string_view identity,
                               std::uint32_t version = 0) const;
  // Decrypts a ciphertext of any size that is for this identity, with a grant of ibe.decrypt or
  // ibe.extract. The server is sent only the header and a digest of the associated data, and keeps
  // the identity's key. All three throw DecryptionError, as ibe::decrypt does.
  Bytes decrypt(std::string_view name, std::string_view identity, ByteView ciphertext,
                ByteView associated_data = {}) const;
  void decrypt(std::string_view name, std::string_view identity, const ByteReader& ciphertext,
               const ByteWriter& plaintext, ByteView associated_data = {}) const;
  // The server's part alone, for ibe::decrypt. The first 2,048 bytes are enough.
  ibe::FileKey file_key(std::string_view name, std::string_view identity, ByteView ciphertext,
                        ByteView associated_data = {}) const;

  // `terms` are for token keys. A key's purpose, suite and domain tag never change.
  // With no suite, g1_basic, or for an agree key scott.
  StoredKey create_key(std::string_view name, KeyPurpose purpose, std::optional<Suite> suite = {},
                       std::string_view dst = {}, const TokenTerms& terms = {}) const;
  StoredKey import_key(std::string_view name, const bls::SecretKey& secret,
                       KeyPurpose purpose = KeyPurpose::sign, std::string_view dst = {},
                       const TokenTerms& terms = {}) const;
  StoredKey get_key(std::string_view name) const;
  // Every key that we may read, in the byte order of their names.
  std::vector<StoredKey> list_keys(std::string_view prefix = {}) const;
  // Adds a version, which signs from now on, or for a token key issues once its window starts.
  Rotation rotate_key(std::string_view name, const TokenTerms& terms = {}) const;
  // In these three, version 0 means every version. Only what is disabled can be destroyed.
  StoredKey disable_key(std::string_view name, std::uint32_t version = 0) const;
  StoredKey enable_key(std::string_view name, std::uint32_t version = 0) const;
  StoredKey destroy_key(std::string_view name, std::uint32_t version) const;

 private:
  friend class Wallet;
  struct State;

  explicit Client(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  void post(std::function<void(const Client&)> task) const;

  std::shared_ptr<const State> state_;
};

}  // namespace pairgate
