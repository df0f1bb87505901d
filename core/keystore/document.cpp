#include "keystore/document.hpp"

#include "base/password.hpp"
#include "base/text.hpp"
#include "keystore/json.hpp"

namespace pairgate::keystore {
namespace {

constexpr std::size_t most_bytes = std::size_t{64} * 1024;
constexpr std::size_t checksum_size = 32;
constexpr std::size_t iv_size = 16;
constexpr std::size_t public_key_size = 48;

[[noreturn]] void refuse_as(const std::string& what) {
  throw std::invalid_argument("this is not an EIP-2335 keystore, but " + what);
}

[[noreturn]] void refuse_as_deposit_data() {
  refuse_as("deposit data, which holds no secret key: look for a keystore-*.json file beside it");
}

// Lists are told by their text, since deposit data for many validators is past the limits.
void refuse_lists(std::string_view text) {
  if (!trimmed(text).starts_with('[')) return;
  if (text.find("\"withdrawal_credentials\"") != std::string_view::npos) refuse_as_deposit_data();
  refuse_as("a list: give one keystore at a time");
}

void refuse_other_formats(const Json& root) {
  if (!root.is_object()) refuse_as("a lone JSON value");
  if (root.contains("withdrawal_credentials")) refuse_as_deposit_data();
  // Some wallets write the name with a capital.
  const auto crypto = root.find(root.contains("Crypto") ? "Crypto" : "crypto");
  if (crypto != root.end() && crypto->contains("ciphertext")) {
    refuse_as("an Ethereum v3 wallet file, which holds an account's key and no BLS key");
  }
  if (root.contains("nextaccount")) refuse_as("an EIP-2386 wallet, which holds a seed");
}

Kdf read_kdf(const JsonField& module) {
  const JsonField function = module["function"];
  const JsonField params = module["params"];
  Kdf kdf;
  if (function.text() == "scrypt") {
    const Scrypt cost{.n = params["n"].number(2, Scrypt::most_n),
                      .r = params["r"].number(1, Scrypt::most_r),
                      .p = params["p"].number(1, Scrypt::most_p)};
    check_cost(cost);
    kdf.cost = cost;
  } else if (function.text() == "pbkdf2") {
    params["prf"].expect("hmac-sha256");
    kdf.cost = Pbkdf2{params["c"].number(1, Pbkdf2::most_c)};
  } else {
    function.refuse_as_unsupported("scrypt or pbkdf2");
  }
  params["dklen"].number(std::tuple_size_v<DecryptionKey>, most_dklen);
  kdf.salt = params["salt"].hex();
  return kdf;
}

}  // namespace

Document read_document(std::string_view text) {
  const std::string_view body = without_byte_order_mark(text, "the keystore");
  refuse_lists(body);
  if (text.size() > most_bytes) {
    throw std::invalid_argument("the keystore is larger than the limit of 64 KiB");
  }
  const Json json = parse_json(body);
  refuse_other_formats(json);

  const JsonField root(json);
  const JsonField crypto = root["crypto"];
  const JsonField version = root["version"];
  if (json.at("version") != 4) version.refuse("must be the number 4, as in EIP-2335");
  crypto["checksum"]["function"].expect("sha256");
  crypto["cipher"]["function"].expect("aes-128-ctr");

  Document document;
  document.kdf = read_kdf(crypto["kdf"]);
  document.checksum = crypto["checksum"]["message"].hex(checksum_size);
  document.iv = crypto["cipher"]["params"]["iv"].hex(iv_size);
  document.ciphertext = crypto["cipher"]["message"].hex(secret_size);
  if (json.contains("pubkey") && !root["pubkey"].is_blank()) {
    document.public_key = root["pubkey"].hex(public_key_size);
  }
  return document;
}

}  // namespace pairgate::keystore
