#include "token_list/key_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/packing.hpp"
#include "pairgate/v1/tokens.pb.h"

namespace pairgate::token_list {
namespace {

using openssl::Sha256;
using std::chrono::sys_seconds;

constexpr SignedList::Kind token_keys{
    signing_dst, "the list of token keys", "a wallet is for one server",
    "; if the server was restored from a backup, its operator must take the list back"};
constexpr std::string_view file_start = "PGTL\x01";
constexpr std::size_t max_entry_bytes = 4096;
constexpr std::size_t max_dst_bytes = 255;
constexpr sys_seconds year_10000{std::chrono::seconds(253'402'300'800)};

sys_seconds time_of(const google::protobuf::Timestamp& time) {
  return sys_seconds(std::chrono::seconds(time.seconds()));
}

bool is_plain(std::string_view text) {
  return !text.empty() && text.size() <= 128 &&
         std::all_of(text.begin(), text.end(), [](char c) { return c > ' ' && c <= '~'; });
}

bool is_well_formed(const TokenKey& key) {
  const auto times = {key.announce_time, key.start_time, key.end_time, key.expire_time};
  return is_plain(key.key_name) && is_plain(key.suite) && key.key_version != 0 &&
         key.dst.size() <= max_dst_bytes && std::min(times) >= sys_seconds() &&
         std::max(times) < year_10000;
}

}  // namespace

TokenKey read(const v1::TokenKey& message) {
  return {message.key_name(),
          message.key_version(),
          message.suite(),
          message.dst(),
          bytes_of(message.public_key()),
          bytes_of(message.unblinding_key()),
          time_of(message.announce_time()),
          time_of(message.start_time()),
          time_of(message.end_time()),
          time_of(message.expire_time()),
          message.cap(),
          message.quota(),
          message.renew()};
}

void write(const TokenKey& key, v1::TokenKey& out) {
  out.set_key_name(key.key_name);
  out.set_key_version(key.key_version);
  out.set_suite(key.suite);
  out.set_dst(key.dst);
  out.set_public_key(text_of(key.public_key));
  out.set_unblinding_key(text_of(key.unblinding_key));
  out.mutable_announce_time()->set_seconds(key.announce_time.time_since_epoch().count());
  out.mutable_start_time()->set_seconds(key.start_time.time_since_epoch().count());
  out.mutable_end_time()->set_seconds(key.end_time.time_since_epoch().count());
  out.mutable_expire_time()->set_seconds(key.expire_time.time_since_epoch().count());
  out.set_cap(key.cap);
  out.set_quota(key.quota);
  out.set_renew(key.renew);
}

Bytes encode(const TokenKey& key) {
  v1::TokenKey message;
  write(key, message);
  return bytes_of(message.SerializeAsString());
}

KeyList::KeyList(Bytes list_key) : SignedList(token_keys) { set_list_key(std::move(list_key)); }

void KeyList::check_rules(const TokenKey& key) const {
  const auto require = [&](bool holds, const char* fault) {
    if (holds) return;
    throw KeyListError(fmt::format(R"(in the list of token keys, version {} of "{}" {})",
                                   key.key_version, key.key_name, fault));
  };
  require(key.end_time - key.start_time >= least_window, "issues for less than a day");
  require(key.expire_time - key.end_time >= least_grace, "expires within an hour of its window");
  require(key.start_time >= key.announce_time, "starts before it was announced");
  require(!public_keys_.contains(Sha256().add(key.public_key).finish()),
          "has another entry's public key");
  const std::span<const EntryPtr> earlier = versions(key.key_name);
  if (earlier.empty()) return;
  const TokenKey& previous = earlier.back()->key;
  require(key.key_version > previous.key_version, "is out of order");
  require(key.start_time >= previous.end_time, "overlaps the window before it");
  require(key.start_time - key.announce_time >= least_notice,
          "was announced less than an hour ahead");
}

void KeyList::append(Bytes encoding) {
  if (size() == max_entries) throw KeyListError("the list of token keys has over 100,000 entries");
  v1::TokenKey message;
  const bool parses = encoding.size() <= max_entry_bytes &&
                      message.ParseFromArray(encoding.data(), static_cast<int>(encoding.size()));
  TokenKey key = read(message);
  if (!parses || !is_well_formed(key))
    throw KeyListError(fmt::format("entry {} of the list of token keys is malformed", size()));
  check_rules(key);

  chain(encoding);
  public_keys_.insert(Sha256().add(key.public_key).finish());
  entries_.push_back(
      std::make_shared<const Entry>(Entry{entries_.size(), std::move(encoding), std::move(key)}));
  names_[entries_.back()->key.key_name].push_back(entries_.back());
}

bool KeyList::extend(const v1::ListTokenKeysResponse& response) {
  return take_page(response.page(), response.size(),
                   [&](const std::string& entry) { append(bytes_of(entry)); });
}

std::span<const EntryPtr> KeyList::versions(std::string_view name) const {
  const auto found = names_.find(name);
  if (found == names_.end()) return {};
  return found->second;
}

EntryPtr KeyList::find(std::string_view name, std::uint32_t version) const {
  const std::span<const EntryPtr> all = versions(name);
  const auto found = std::partition_point(all.begin(), all.end(), [&](const EntryPtr& entry) {
    return entry->key.key_version < version;
  });
  return found != all.end() && (*found)->key.key_version == version ? *found : nullptr;
}

TokenKeyList KeyList::published() const {
  TokenKeyList list{{}, head(), bytes_of(file_start)};
  put_field(list.encoding, list_key());
  put_field(list.encoding, signature());
  put_number(list.encoding, size(), 4);
  for (const EntryPtr& entry : entries_) {
    list.keys.push_back(entry->key);
    put_field(list.encoding, entry->encoding);
  }
  return list;
}

KeyList KeyList::decode(ByteView encoding) {
  Unpacker in(encoding, "the list of token keys");
  const auto next_field = [&] {
    const ByteView field = in.field();
    return Bytes(field.begin(), field.end());
  };
  try {
    if (text_of(in.take(file_start.size())) != file_start)
      throw KeyListError("it is not a list of token keys, or is in a newer release's format");
    KeyList list(next_field());
    Bytes signature = next_field();
    for (std::uint64_t left = in.number(4); left > 0; --left) list.append(next_field());
    in.expect_end();
    list.accept(std::move(signature));
    return list;
  } catch (const std::invalid_argument& fault) {
    throw KeyListError(fault.what());
  }
}

}  // namespace pairgate::token_list

void pairgate::TokenKeyList::check_head(std::string_view other) const {
  token_list::KeyList::decode(encoding).check_head(token_list::Head::parse(other));
}
