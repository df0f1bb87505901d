#include "keys/stored_key.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "bls/signing.hpp"
#include "keys/renewal.hpp"
#include "refusal/refusal.hpp"
#include "rsa/rsa.hpp"
#include "token_list/key_list.hpp"

namespace pairgate::keys {
namespace {

using Code = Refusal::Code;

std::optional<KeySpec> read_spec(const KeyRecord& record) {
  if (record.name == list_key_name) return list_key_spec();
  const std::optional<Suite> suite = parse_suite(record.suite);
  if (!suite || record.purpose != static_cast<int>(record.purpose)) return std::nullopt;
  try {
    return checked({record.name, static_cast<KeyPurpose>(record.purpose), *suite, record.dst});
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

// Puts version n at index n - 1, with blanks for those that are missing.
void put_in_step(KeyRecord& record) {
  const auto is_possible = [](std::int64_t number) {
    return number >= 1 && number <= std::int64_t{max_versions};
  };
  std::vector<VersionRecord> versions(is_possible(record.version_count) ? record.version_count : 1);
  for (VersionRecord& version : record.versions) {
    if (!is_possible(version.number)) continue;
    const std::size_t number = version.number;
    versions.resize(std::max(versions.size(), number));
    versions[number - 1] = std::move(version);
  }
  record.version_count = 0;
  for (VersionRecord& version : versions) version.number = ++record.version_count;
  record.versions = std::move(versions);
}

Version version_of(const VersionRecord& record) {
  auto state = static_cast<KeyState>(record.state);
  if (state == KeyState::enabled && Sealer::secret_size(record) == 0) state = KeyState::lost;
  return {static_cast<std::uint32_t>(record.number), state, record.public_key, record.create_time};
}

std::size_t most_versions(const Bytes& public_key) {
  return std::min(max_versions, max_public_key_bytes / std::max<std::size_t>(public_key.size(), 1));
}

}  // namespace

KeyPair KeyPair::of(const bls::SecretKey& key) {
  return {{key.bytes().begin(), key.bytes().end()}, key.public_key()};
}

KeyPair KeyPair::generate(Suite suite) {
  if (suite != Suite::rsa) return of(bls::SecretKey::generate(suite));
  auto [secret, public_key] = rsa::generate();
  return {std::move(secret), std::move(public_key)};
}

KeySpec list_key_spec() {
  return {std::string(list_key_name), KeyPurpose::sign, token_list::signing_suite,
          std::string(token_list::signing_dst)};
}

StoredKey::StoredKey(const KeySpec& spec, SealerPtr sealer)
    : sealer_(std::move(sealer)),
      record_{spec.name, static_cast<int>(spec.purpose), std::string(suite_id(spec.suite)),
              spec.dst},
      key_{spec, {}} {}

StoredKey::StoredKey(KeyRecord record, SealerPtr sealer)
    : sealer_(std::move(sealer)), record_(std::move(record)) {
  const std::optional<KeySpec> spec = read_spec(record_);
  key_.spec = spec.value_or(KeySpec{record_.name});
  put_in_step(record_);
  for (const VersionRecord& version : record_.versions) {
    Secret secret;
    const bool is_usable = spec || version.state == static_cast<int>(KeyState::destroyed);
    key_.versions.push_back(
        is_usable && sealer_->unlock(record_, version, secret)
            ? version_of(version)
            : Version{static_cast<std::uint32_t>(version.number), KeyState::corrupt, {}, 0});
  }
}

const Version& StoredKey::version(std::uint32_t number) const { return versions(number).back(); }

std::span<const Version> StoredKey::versions(std::uint32_t number) const {
  if (number == 0) return key_.versions;
  if (number > key_.versions.size()) {
    throw Refusal(Code::not_found, "KEY_NOT_FOUND",
                  fmt::format("key \"{}\" has no version {}: its newest is {}", record_.name,
                              number, key_.versions.size()));
  }
  return {&key_.versions[number - 1], 1};
}

std::uint32_t StoredKey::made_by(std::string_view request_id, std::uint32_t first) const {
  if (request_id.empty()) return 0;
  for (std::size_t i = first - 1; i < key_.versions.size(); ++i) {
    const Version& version = key_.versions[i];
    if (version.state != KeyState::corrupt && record_.versions[i].request_id == request_id) {
      return version.number;
    }
  }
  return 0;
}

void StoredKey::refuse(const Version& version) const {
  const std::string subject =
      fmt::format("version {} of key \"{}\" is ", version.number, record_.name);
  if (version.state == KeyState::disabled) {
    throw Refusal(Code::failed_precondition, "KEY_DISABLED",
                  subject + "disabled: enable it, name another version, or rotate the key");
  }
  if (version.state == KeyState::destroyed) {
    throw Refusal(Code::failed_precondition, "KEY_DESTROYED",
                  subject + "destroyed: name another version, or rotate the key");
  }
  if (version.state == KeyState::lost) {
    throw Refusal(Code::failed_precondition, "KEY_LOST",
                  subject + "newer than the backup that was restored, and has no secret");
  }
  throw Refusal(Code::data_loss, "KEY_CORRUPT",
                subject + "corrupt: the operator must restore a backup, or destroy it");
}

std::uint32_t StoredKey::add_version(const KeyPair& pair, std::string_view request_id,
                                     std::int64_t now) {
  if (!key_.versions.empty() && !has_sound_spec(key_)) {
    throw Refusal(Code::data_loss, "KEY_CORRUPT",
                  "no sound version vouches for the purpose and suite of key \"" + record_.name +
                      "\": restore a backup, or create another key");
  }
  const std::size_t most = most_versions(pair.public_key);
  if (key_.versions.size() >= most) {
    throw Refusal(Code::failed_precondition, "TOO_MANY_VERSIONS",
                  fmt::format("key \"{}\" has {} versions already: create another key",
                              record_.name, with_commas(most)));
  }
  VersionRecord version{.number = ++record_.version_count,
                        .state = static_cast<int>(KeyState::enabled),
                        .create_time = now,
                        .request_id = std::string(request_id),
                        .public_key = pair.public_key,
                        .fingerprint = fingerprint(pair.secret)};
  sealer_->lock(record_, version, pair.secret);
  key_.versions.push_back(version_of(version));
  record_.versions.push_back(std::move(version));
  if (key_.spec.purpose == KeyPurpose::token)
    set_seed(pair.seed.empty() ? random_seed() : pair.seed);
  return key_.versions.back().number;
}

bool StoredKey::has_secret(std::uint32_t number) const {
  return version(number).state != KeyState::destroyed &&
         Sealer::secret_size(record_.versions[number - 1]) != 0;
}

KeyRecord StoredKey::record_of(const Numbers& numbers) const {
  KeyRecord part{record_.name, record_.purpose, record_.suite, record_.dst, record_.version_count};
  for (const std::uint32_t number : numbers) part.versions.push_back(record_.versions[number - 1]);
  return part;
}

bool StoredKey::is_full() const {
  return key_.versions.size() >= most_versions(version(0).public_key);
}

bool StoredKey::open_seed(const Version& follows, Secret& seed) const {
  return record_.seed && !follows.public_key.empty() &&
         record_.seed->public_key == follows.public_key &&
         sealer_->unlock(record_, *record_.seed, seed);
}

bool StoredKey::has_seed() const {
  Secret seed;
  return open_seed(version(0), seed);
}

std::optional<KeyPair> StoredKey::renewal() const {
  Secret seed;
  if (!open_seed(version(0), seed)) return std::nullopt;
  return derive_renewal(key_.spec.suite, seed);
}

void StoredKey::set_seed(ByteView seed) {
  record_.seed = VersionRecord{.public_key = version(0).public_key};
  sealer_->lock(record_, *record_.seed, seed);
}

void StoredKey::adopt(const StoredKey& other, std::uint32_t number) {
  Secret secret;
  other.open(other.version(number), secret);
  VersionRecord& stored = record_.versions.at(number - 1);
  stored = other.record_.versions[number - 1];
  sealer_->lock(record_, stored, secret);
  key_.versions[number - 1] = version_of(stored);
}

void StoredKey::adopt_seed(const StoredKey* other) {
  record_.seed.reset();
  if (Secret seed; other != nullptr && other->open_seed(version(0), seed)) set_seed(seed);
}

void StoredKey::set_state(std::uint32_t number, KeyState state) {
  Version& version = key_.versions.at(number - 1);
  VersionRecord& stored = record_.versions[number - 1];
  Secret secret(Sealer::secret_size(stored));
  if (state != KeyState::destroyed) open(version, secret);
  // Sealing must not vouch for a corrupt record's fields. Its fingerprint can only refuse an
  // import.
  if (version.state == KeyState::corrupt) {
    stored = {.number = number, .fingerprint = stored.fingerprint};
  }
  stored.state = static_cast<int>(state);
  sealer_->lock(record_, stored, secret);
  version = version_of(stored);
}

KeyRecord StoredKey::resealed(const Sealer& sealer) const {
  KeyRecord result = record_;
  for (const Version& version : key_.versions) {
    if (version.state == KeyState::corrupt) continue;
    Secret secret;
    open(version, secret);
    sealer.lock(result, result.versions[version.number - 1], secret);
  }
  if (Secret seed; result.seed && sealer_->unlock(record_, *result.seed, seed)) {
    sealer.lock(result, *result.seed, seed);
  } else {
    result.seed.reset();
  }
  return result;
}

void StoredKey::use(const Version& version, const std::function<void(ByteView)>& action) const {
  if (version.state != KeyState::enabled) refuse(version);
  with_stack_wiped([&] {
    Secret secret;
    open(version, secret);
    action(secret);
  });
}

std::vector<Bytes> StoredKey::sign(const Version& version, std::span<const ByteView> messages,
                                   std::string_view dst) const {
  std::vector<Bytes> signatures;
  use(version, [&](ByteView secret) {
    signatures = bls::sign(key_.spec.suite, secret, version.public_key, messages, dst);
  });
  return signatures;
}

void StoredKey::open(const Version& version, Secret& secret) const {
  if (!sealer_->unlock(record_, record_.versions[version.number - 1], secret)) {
    refuse({version.number, KeyState::corrupt, {}, 0});
  }
}

}  // namespace pairgate::keys
