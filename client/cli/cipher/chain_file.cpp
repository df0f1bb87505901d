#include "cli/cipher/chain_file.hpp"

#include <nlohmann/json.hpp>

#include "cmdline/errors.hpp"
#include "cmdline/input/hex.hpp"
#include "cmdline/input/secret_file.hpp"

namespace pairgate::cli {

using namespace cmdline;

namespace {

using Json = nlohmann::json;

constexpr std::size_t max_file_bytes = 16 << 10;
constexpr std::uint64_t latest_genesis = std::uint64_t{1} << 40;

// The member of either name, or null.
const Json* member(const Json& object, const char* name, const char* older_name) {
  for (const char* each : {name, older_name}) {
    if (const auto found = object.find(each); found != object.end()) return &*found;
  }
  return nullptr;
}

std::string text(const Json& object, const char* name, const char* older_name) {
  const Json* value = member(object, name, older_name);
  if (value == nullptr || !value->is_string())
    throw FileError(std::string("it has no text for ") + name);
  return value->get<std::string>();
}

Bytes bytes(const Json& object, const char* name, const char* older_name) {
  Bytes out;
  if (const std::string fault = read_hex_field(text(object, name, older_name), out); !fault.empty())
    throw FileError(name + (' ' + fault));
  return out;
}

std::uint64_t number(const Json& object, const char* name, std::uint64_t most) {
  const Json* value = member(object, name, name);
  if (value == nullptr || !value->is_number_unsigned() || *value == 0 || *value > most)
    throw FileError(std::string("it has no whole number of seconds for ") + name);
  return value->get<std::uint64_t>();
}

timelock::Chain chain_in(const Json& info) {
  if (!info.is_object()) throw FileError("it is not the JSON object of a drand network's /info");
  const Json* metadata = member(info, "metadata", "metadata");
  const Json& holder = metadata == nullptr ? info : *metadata;
  timelock::Chain chain{text(info, "scheme", "schemeID"),
                        bytes(info, "public_key", "public_key"),
                        static_cast<std::uint32_t>(number(info, "period", UINT32_MAX)),
                        static_cast<std::int64_t>(number(info, "genesis_time", latest_genesis)),
                        bytes(info, "genesis_seed", "groupHash"),
                        member(holder, "beacon_id", "beaconID") != nullptr
                            ? text(holder, "beacon_id", "beaconID")
                            : "default"};
  if (member(info, "chain_hash", "hash") != nullptr &&
      bytes(info, "chain_hash", "hash") != chain.hash())
    throw FileError("the chain's hash does not match its key, times, seed and id");
  return chain;
}

}  // namespace

timelock::Chain read_chain(const std::string& path) {
  const SecretText file = read_secret_text(path, max_file_bytes);
  return naming_file(path, [&] {
    try {
      return chain_in(Json::parse(view(file)));
    } catch (const Json::parse_error& error) {
      throw FileError("it is not the JSON object of a drand network's /info: see byte " +
                      std::to_string(error.byte));
    } catch (const Json::out_of_range&) {
      throw FileError("it has a number that is too large");
    }
  });
}

}  // namespace pairgate::cli
