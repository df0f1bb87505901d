#include "keys/listing.hpp"

#include <fmt/format.h>

#include <ctime>
#include <optional>

#include "blind/blind.hpp"
#include "refusal/refusal.hpp"

namespace pairgate::keys {
namespace {

using Code = Refusal::Code;
using token_list::KeyList;

std::optional<KeySpec> spec_of(const TokenKey& key) {
  const std::optional<Suite> suite = parse_suite(key.suite);
  if (!suite) return std::nullopt;
  return KeySpec{key.key_name, KeyPurpose::token, *suite, key.dst};
}

Refusal mismatch(const std::string& cause) {
  return {Code::failed_precondition, "LIST_MISMATCH", cause};
}

void add_versions_of(KeyIndex& index, std::span<const token_list::EntryPtr> entries,
                     const StoredKey::SealerPtr& sealer) {
  const TokenKey& newest = entries.back()->key;
  const std::optional<KeySpec> spec = spec_of(newest);
  const KeyIndex::Entry held = index.find(newest.key_name);
  const auto count = static_cast<std::uint32_t>(held ? held->key().versions.size() : 0);
  if (!spec || count >= newest.key_version) return;
  if (held && (held->key().spec != *spec || !has_sound_spec(held->key()))) return;

  StoredKey key = held ? *held : StoredKey(*spec, sealer);
  bool may_derive = held != nullptr;
  for (const token_list::EntryPtr& entry : entries) {
    while (key.key().versions.size() < entry->key.key_version) {
      std::optional<KeyPair> pair;
      if (may_derive && entry->key.key_version == key.version(0).number + 1) pair = key.renewal();
      may_derive = pair && pair->public_key == entry->key.public_key;
      key.add_version(may_derive ? *pair : KeyPair{{}, entry->key.public_key}, {},
                      entry->key.announce_time.time_since_epoch().count());
    }
  }
  index.put(std::make_shared<const StoredKey>(std::move(key)));
  index.last_saved[newest.key_name] = count;
}

}  // namespace

StoredKey new_list_key(const StoredKey::SealerPtr& sealer) {
  StoredKey key(list_key_spec(), sealer);
  key.add_version(KeyPair::generate(token_list::signing_suite), {}, std::time(nullptr));
  return key;
}

Listing list_version(const KeyIndex& index, TokenKey planned, const KeyPair& pair) {
  const Suite suite = parse_suite(planned.suite).value_or(Suite::g1_basic);
  planned.public_key = pair.public_key;
  planned.unblinding_key = blind::scheme(suite).unblinding_key(pair.secret);
  const Bytes encoding = token_list::encode(planned);

  const auto list = std::make_shared<KeyList>(*index.list);
  try {
    list->append(encoding);
  } catch (const KeyListError& error) {
    throw Refusal::invalid_field(error.what());
  }
  const KeyIndex::Entry signer = index.find(list_key_name);
  const Bytes statement = list->statement();
  const ByteView message = statement;
  list->accept(signer->sign(signer->version(1), {&message, 1}, token_list::signing_dst)[0]);
  return {list, {index.list->size(), {encoding}, list->signature()}};
}

Listing extend(const KeyList& list, const ListRecords& copy) {
  if (copy.start > list.size())
    throw mismatch("the copy starts past the end of this server's list");
  const auto whole = std::make_shared<KeyList>(list);
  ListRecords missing{list.size(), {}, copy.signature};
  try {
    for (std::size_t position = copy.start; const Bytes& entry : copy.entries) {
      if (position >= list.size()) {
        whole->append(entry);
        missing.entries.push_back(entry);
      } else if (entry != list.entries()[position]->encoding) {
        throw mismatch(
            fmt::format("this server's list has another entry at position {}: the copy is another "
                        "server's, or keys were added after the restore",
                        position));
      }
      ++position;
    }
    if (!missing.entries.empty()) whole->accept(copy.signature);
  } catch (const KeyListError&) {
    throw mismatch("the copy does not continue this server's list, under its signature");
  }
  return {whole, std::move(missing)};
}

void check_names_are_free(const KeyIndex& index, const Listing& listing) {
  for (const auto& entry : std::span(listing.list->entries()).subspan(listing.appended.start)) {
    const KeyIndex::Entry held = index.find(entry->key.key_name);
    if (held && held->key().spec != spec_of(entry->key)) {
      throw Refusal(Code::already_exists, "KEY_EXISTS",
                    "the list has a token key \"" + entry->key.key_name +
                        "\", but another key now has that name: restore the backup again");
    }
  }
}

void add_listed_versions(KeyIndex& index, const StoredKey::SealerPtr& sealer) {
  for (const auto& [name, entries] : index.list->names()) add_versions_of(index, entries, sealer);
}

void load_list(KeyIndex& index, const ListRecords& records, const StoredKey::SealerPtr& sealer) {
  // A store from before tokens gets its list key with its first token key.
  const KeyIndex::Entry signer = index.find(list_key_name);
  if (signer && signer->version(1).state != KeyState::enabled) return;
  try {
    index.list = extend(KeyList(signer ? signer->version(1).public_key : Bytes()), records).list;
  } catch (const Refusal&) {
    return;
  }
  add_listed_versions(index, sealer);
}

}  // namespace pairgate::keys
