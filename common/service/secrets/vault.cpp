#include "secrets/vault.hpp"

#include <fmt/format.h>

#include <array>
#include <system_error>
#include <utility>
#include <vector>

#include "base/files.hpp"
#include "base/hex.hpp"
#include "base/json.hpp"
#include "base/state_folder.hpp"
#include "base/toml_file.hpp"
#include "openssl/random.hpp"
#include "secrets/exposure.hpp"
#include "secrets/places.hpp"

namespace pairgate::secrets {
namespace {

namespace fs = std::filesystem;

constexpr int record_version = 1;

// How the folder's wrapping key came.
constexpr const char* from_state = "state";
constexpr const char* from_key_file = "key_file";
constexpr const char* from_passphrase_file = "passphrase_file";
constexpr const char* from_variable = "variable";

Bytes random_id(std::size_t size) {
  Bytes id(size);
  openssl::fill_random(id);
  return id;
}

std::string new_server_id() { return to_hex(random_id(Box::Salt().size())); }

const char* kind_of(const WrappingKey& key, const fs::path& state) {
  if (key.file().empty()) return from_variable;
  if (key.is_passphrase()) return from_passphrase_file;
  return key.file().parent_path() == state / "keys" ? from_state : from_key_file;
}

bool is_there(const fs::path& file) {
  std::error_code unreachable;
  return !file.empty() && fs::exists(file, unreachable);
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::error_code missing;
  return {fs::directory_iterator(folder, missing), fs::directory_iterator()};
}

void make_state_folder(const fs::path& folder) {
  try {
    make_private_folders(folder);
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument(std::string(error.what()) +
                                ": give --state a folder that the server can write");
  }
}

}  // namespace

Vault::Vault(const fs::path& data, const fs::path& state, WrappingFiles given)
    : data_(data),
      state_(fs::absolute(state).lexically_normal()),
      files_(std::move(given)),
      has_record_(is_there(data / record_name)) {
  if (has_record_)
    read_record();
  else
    record_.id = new_server_id();
}

void Vault::read_record() {
  static constexpr auto names =
      std::to_array<std::string_view>({"version", "id", "data", "key_kind", "key_place"});
  try {
    const TomlFile file(data_ / record_name, names, record_version);
    const auto text = [&](std::string_view name) { return file.text(name).value_or(""); };
    record_ = {text("id"), text("data"), text("key_kind"), text("key_place")};
    if (Box::Salt id; !decode_hex(record_.id, id))
      throw std::invalid_argument(quoted(data_ / record_name) + " has no sound \"id\"");
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(std::string(error.what()) +
                                "; if it is damaged, remove it, and the next start makes another");
  }
}

void Vault::store(const Record& record) {
  if (has_record_ && record == record_) return;
  std::string text = fmt::format(
      "# Where this server's secrets are. It holds none.\nversion = {}\n", record_version);
  const auto add = [&](const char* name, const std::string& value) {
    // JSON's escapes are TOML's too.
    if (!value.empty()) text += fmt::format("{} = {}\n", name, json_text(value));
  };
  add("id", record.id);
  add("data", record.data);
  add("key_kind", record.key_kind);
  add("key_place", record.key_place);
  write_private(data_ / record_name, text, Existing::replace);
  record_ = record;
  has_record_ = true;
}

WrappingKey Vault::key_in(const fs::path& file) const {
  return WrappingKey::from_file({file, {}}, data_);
}

fs::path Vault::key_file(ByteView id) const { return state_ / "keys" / (to_hex(id) + ".key"); }

// The state folder may be elsewhere now.
fs::path Vault::recorded_key_file() const {
  if (record_.key_kind != from_state) return {};
  return state_ / "keys" / fs::path(record_.key_place).filename();
}

const std::optional<WrappingKey>& Vault::given() {
  if (!std::exchange(has_taken_given_, true)) given_ = take_given_key(files_, data_);
  return given_;
}

std::optional<WrappingKey> Vault::last_given() const {
  const fs::path file = record_.key_place;
  std::error_code unreachable;
  // A key in another state folder is not at hand: what is written for it would go to this one.
  const bool was_given =
      record_.key_kind == from_key_file || record_.key_kind == from_passphrase_file;
  if (!was_given || !fs::is_regular_file(file, unreachable)) return std::nullopt;
  return record_.key_kind == from_passphrase_file ? WrappingKey::from_file({{}, file}, data_)
                                                  : key_in(file);
}

std::optional<WrappingKey> Vault::usual() const {
  for (const fs::path& file : {recorded_key_file(), data_ / exposed_key_name}) {
    if (is_there(file)) return key_in(file);
  }
  return std::nullopt;
}

std::optional<WrappingKey> Vault::find(const Opens& opens, ByteView id) const {
  for (const fs::path& file : {key_file(id), recorded_key_file(), data_ / exposed_key_name}) {
    if (!is_there(file)) continue;
    if (WrappingKey key = key_in(file); opens(key)) return key;
  }
  for (const fs::path& file : files_in(state_ / "keys")) {
    std::optional<WrappingKey> key;
    try {
      if (file.extension() == ".key") key = key_in(file);
    } catch (const std::invalid_argument&) {
      continue;  // another server's trouble
    }
    if (key && opens(*key)) return key;
  }
  return std::nullopt;
}

std::string Vault::missing(const std::string& sealed, ByteView id) const {
  std::string remedy;
  const fs::path recorded = recorded_key_file();
  if (!recorded.empty() && !is_there(recorded)) {
    remedy = fmt::format("It was in {}: copy that file to {}", quoted(fs::path(record_.key_place)),
                         quoted(recorded));
  } else if (recorded.empty() && !record_.key_place.empty()) {
    const bool is_gone = record_.key_kind != from_variable && !is_there(record_.key_place);
    remedy = fmt::format("It was in \"{}\": {}", record_.key_place,
                         is_gone ? "put that file back" : "name that again");
  } else {
    remedy = fmt::format(
        "If a server made it, it is keys/{}.key in the state folder of that server's machine, or "
        "{} in its data folder: copy that file to {}",
        id.empty() ? "ID" : to_hex(id), exposed_key_name,
        quoted(id.empty() ? state_ / "keys" : key_file(id)));
  }
  return fmt::format(
      "the wrapping key is missing: what the state folder {} holds does not open {}. {}, or give "
      "the key by one of {}",
      quoted(state_), sealed, remedy, key_sources(files_));
}

void Vault::require_fit_for_key(const fs::path& place, const fs::path& beside) const {
  const std::string or_own = ", or give a key of your own with --wrapping-key-file";
  if (is_inside(place, data_)) {
    throw std::invalid_argument(
        "the wrapping key would be in " + quoted(place) +
        ", inside the data folder, where a copy of that folder would give it away: give --state a "
        "folder elsewhere" +
        or_own);
  }
  if (const Medium medium = medium_of(place); medium < medium_of(beside)) {
    throw std::invalid_argument(fmt::format(
        "the wrapping key would be in {}, which is {}, and would be lost before the data that it "
        "opens: mount a volume on {}, or give --state a folder on a disk{}",
        quoted(place), medium == Medium::memory ? "in memory" : "in a container's own layer",
        quoted(state_), or_own));
  }
}

WrappingKey Vault::keep(const WrappingKey& key, const fs::path& beside, ByteView id) const {
  require_fit_for_key(state_ / "keys", beside);
  make_state_folder(state_ / "keys");
  const bool is_free = !id.empty() && !is_there(key_file(id));
  const fs::path file = is_free ? key_file(id) : key_file(random_id(WrappingKey::id_size));
  key.save(file);
  return key_in(file);
}

WrappingKey Vault::make_key(const fs::path& beside) const {
  return keep(WrappingKey::random("a new key"), beside);
}

std::optional<WrappingKey> Vault::move_key_out(const fs::path& beside, ByteView id) {
  const fs::path file = data_ / exposed_key_name;
  if (!fs::is_regular_file(fs::symlink_status(file))) return std::nullopt;
  const WrappingKey key = key_in(file);
  require_fit_for_key(state_ / "keys", beside);
  // A run that was cut short may have copied it.
  std::optional<WrappingKey> kept = find(
      [&](const WrappingKey& other) {
        return !is_inside(other.file(), data_) && other.is_same_as(key);
      },
      id);
  if (!kept) kept = keep(key, beside, id);
  if (record_.key_place.empty() || record_.key_place == key.file()) use(*kept);
  remove_and_overwrite(file);
  return kept;
}

void Vault::use(const WrappingKey& key) {
  Record record = record_;
  record.key_place = key.file().empty() ? key.source() : key.file().string();
  record.key_kind = kind_of(key, state_);
  has_new_key_ = has_new_key_ || record.key_place != record_.key_place;
  store(record);
  open_with(key);
}

void Vault::open_with(const WrappingKey& key) {
  Box::Salt salt{};
  decode_hex(record_.id, salt);
  box_ = std::make_unique<Box>(key, salt);
}

void Vault::set_spare(std::function<WrappingKey()> fetch) {
  spare_ = fetch ? std::make_unique<Box>(std::move(fetch)) : nullptr;
}

fs::path Vault::own_folder() const { return state_ / "servers" / record_.id; }

fs::path Vault::claim_own_folder() {
  if (is_inside(state_, data_)) {
    throw std::invalid_argument("the state folder " + quoted(state_) +
                                " is inside the data folder, where a copy of that folder would "
                                "give its secrets away: give --state a folder elsewhere");
  }
  // Another process may have claimed it since.
  if (is_there(data_ / record_name)) read_record();
  Record record = record_;
  record.data = fs::canonical(data_).string();
  if (!record_.data.empty() && record.data != record_.data &&
      is_there(fs::path(record_.data) / record_name))
    record.id = new_server_id();
  make_state_folder(state_ / "servers" / record.id);
  store(record);
  return own_folder();
}

std::string Vault::what_else_to_keep() const {
  fs::path place = record_.key_place.empty() ? files_.either() : fs::path(record_.key_place);
  if (is_there(recorded_key_file())) place = recorded_key_file();
  if (place.empty() && is_there(data_ / exposed_key_name)) place = data_ / exposed_key_name;
  const bool is_elsewhere = record_.key_kind == from_state && !is_there(recorded_key_file());
  return fmt::format(
      "Keep a copy of the wrapping key{}, apart from the data folder and its backups: what is "
      "sealed in them opens only with it. On a new machine, give that key, or copy the state "
      "folder {}.",
      place.empty() ? "" : " in " + quoted(place), is_elsewhere ? "that holds it" : quoted(state_));
}

}  // namespace pairgate::secrets
