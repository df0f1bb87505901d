#include "cli/cipher/chain_file.hpp"

#include <nlohmann/json.hpp>

#include "cmdline/errors.hpp"
#include "cmdline/input/hex.hpp"
#include "cmdline/input/secret_file.hpp"
#include "cmdline/input/text_input.hpp"

namespace pairgate::cli {

using namespace cmdline;

namespace {

using nlohmann::json;

constexpr std::size_t max_file_bytes = 16 << 10;
constexpr std::uint64_t latest_genesis = std::uint64_t{1} << 40;

// The member of either name, or null.
const json* member(const json& object, const char* name, const char* older_name) {
  for (const char* each : {name, older_name}) {
    if (const auto found = object.find(each); found != object.end()) return &*found;
  }
  return nullptr;
}

std::string text(const json& object, const char* name, const char* older_name) {
  const json* value = member(object, name, older_name);
  if (value == nullptr || !value->is_string())
    throw FileError(std::string("it has no text for ") + name);
  return value->get<std::string>();
}

Bytes bytes(const json& object, const char* name, const char* older_name) {
  return hex_of<FileError>(name, text(object, name, older_name));
}

std::uint64_t number(const json& object, const char* name, std::uint64_t most) {
  const json* value = member(object, name, name);
  if (value == nullptr || !value->is_number_unsigned() || *value == 0 || *value > most)
    throw FileError(std::string("it has no whole number of seconds for ") + name);
  return value->get<std::uint64_t>();
}

timelock::Chain chain_in(const json& info) {
  if (!info.is_object()) throw FileError("it is not the JSON object of a drand network's /info");
  const json* metadata = member(info, "metadata", "metadata");
  const json& holder = metadata == nullptr ? info : *metadata;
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

timelock::Chain read_chain(const std::string& path, const std::string& encoding) {
  const SecretText file = read_secret_text(path, encoding, max_file_bytes);
  return naming_file(path, [&] {
    try {
      return chain_in(json::parse(view(file)));
    } catch (const json::parse_error& error) {
      throw FileError("it is not the JSON object of a drand network's /info: see byte " +
                      std::to_string(error.byte) + encoding_advice(view(file)));
    } catch (const json::out_of_range&) {
      throw FileError("it has a number that is too large");
    }
  });
}

}  // namespace pairgate::cli
