// Each command returns its exit status, or throws: ServiceError if the server fails it, and
// another exception if its arguments, input or output do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cmdline/errors.hpp"
#include "pairgate/client.hpp"

namespace pairgate::cli {

using namespace cmdline;

struct GlobalOptions {
  ClientOptions client;
  bool json = false;
};

struct VerifyOptions {
  std::string file;
  std::string suite;
  std::string key;
  bool local = false;
};

// A version of 0 means that none was named.
struct KeyOptions {
  std::string name;
  std::uint32_t version = 0;
  KeyPurpose purpose = KeyPurpose::sign;
  std::optional<Suite> suite;
  std::string dst;
  TokenTerms terms;
  std::string prefix;
  // Where an import finds its secret. Paths that are empty are not set.
  std::string keystore_file;
  std::string password_file;
  std::string secret_file;
  std::string seed_file;
  std::string path;
  // What it takes to destroy.
  bool all = false;
  bool yes = false;
};

struct SignOptions {
  std::string name;
  std::uint32_t version = 0;
  std::optional<std::string> message;
  std::string file;
};

struct GroupOptions {
  std::string file;
  group::Encoding encoding = group::Encoding::evm;
  bool local = false;
};

// A choice's name is empty unless it was given.
struct LabOptions {
  std::string file;
  std::string curve;
  std::string a, b;
  std::string pairing, loop, coordinates, denominators, exponentiation;
  std::uint32_t points_seed = 1;
  std::uint32_t rounds = 3;

  std::string family;
  std::uint32_t bits = 0;
  std::uint32_t most_bits = 0;
  std::uint32_t weight = 6;
  std::uint32_t count = 5;
  std::uint32_t tries = 1'000'000;
};

struct CombineOptions {
  std::string file;
  Suite suite = Suite::g1_basic;
};

struct CallerOptions {
  std::string name;
  std::vector<std::string> grants;  // each OPERATIONS[:PATTERNS[:IDENTITIES]]
  bool no_grants = false;
  std::optional<std::uint32_t> rate;
  std::optional<std::uint32_t> quota;
  std::string out_file;
  bool api_key = false;
  std::string certificate_file;
  std::string credential_id;
};

struct TokenOptions {
  std::string name;
  std::string wallet;
  std::uint32_t count = 1;
  std::string file;
  std::string seed_file;
  std::string out_file;
  std::string token;
  std::string context;
  bool force = false;
  bool possibly_spent = false;
  bool all = false;
  bool yes = false;
};

// Of `ibe`, `timelock` and `agree`.
struct CipherOptions {
  std::string file;
  std::string out_file = "-";
  bool force = false;

  std::string name;
  std::uint32_t version = 0;
  std::string identity;
  std::string key_file;
  std::string associated_data;

  std::string chain_file;
  std::uint64_t round = 0;
  std::optional<std::chrono::sys_seconds> open_time;
  bool armor = false;
  std::string signature;
};

ExitStatus verify(const GlobalOptions& global, const VerifyOptions& options);
ExitStatus sign(const GlobalOptions& global, const SignOptions& options);
ExitStatus combine(const GlobalOptions& global, const CombineOptions& options);
ExitStatus compute(const GlobalOptions& global, const GroupOptions& options);
ExitStatus info(const GlobalOptions& global);

ExitStatus lab_pair(const GlobalOptions& global, const LabOptions& options);
ExitStatus lab_curve(const GlobalOptions& global, const LabOptions& options);
ExitStatus lab_search(const GlobalOptions& global, const LabOptions& options);
ExitStatus lab_compare(const GlobalOptions& global, const LabOptions& options);

ExitStatus create_key(const GlobalOptions& global, const KeyOptions& options);
ExitStatus import_key(const GlobalOptions& global, const KeyOptions& options);
ExitStatus get_key(const GlobalOptions& global, const KeyOptions& options);
ExitStatus list_keys(const GlobalOptions& global, const KeyOptions& options);
ExitStatus rotate_key(const GlobalOptions& global, const KeyOptions& options);
ExitStatus disable_key(const GlobalOptions& global, const KeyOptions& options);
ExitStatus enable_key(const GlobalOptions& global, const KeyOptions& options);
ExitStatus destroy_key(const GlobalOptions& global, const KeyOptions& options);
ExitStatus prove_possession(const GlobalOptions& global, const KeyOptions& options);

ExitStatus issue_tokens(const GlobalOptions& global, const TokenOptions& options);
ExitStatus take_tokens(const GlobalOptions& global, const TokenOptions& options);
ExitStatus show_balance(const GlobalOptions& global, const TokenOptions& options);
ExitStatus export_tokens(const GlobalOptions& global, const TokenOptions& options);
ExitStatus show_seed(const GlobalOptions& global, const TokenOptions& options);
ExitStatus restore_wallet(const GlobalOptions& global, const TokenOptions& options);
ExitStatus redeem_tokens(const GlobalOptions& global, const TokenOptions& options);
ExitStatus show_token_keys(const GlobalOptions& global, const TokenOptions& options);
ExitStatus show_list_head(const GlobalOptions& global, const TokenOptions& options);
ExitStatus show_token_usage(const GlobalOptions& global, const TokenOptions& options);
ExitStatus take_back_list(const GlobalOptions& global, const TokenOptions& options);
ExitStatus resume_redemption(const GlobalOptions& global, const TokenOptions& options);

ExitStatus ibe_master(const GlobalOptions& global, const CipherOptions& options);
ExitStatus ibe_extract(const GlobalOptions& global, const CipherOptions& options);
ExitStatus ibe_encrypt(const GlobalOptions& global, const CipherOptions& options);
ExitStatus ibe_decrypt(const GlobalOptions& global, const CipherOptions& options);
ExitStatus agree(const GlobalOptions& global, const CipherOptions& options);
ExitStatus timelock_encrypt(const GlobalOptions& global, const CipherOptions& options);
ExitStatus timelock_decrypt(const GlobalOptions& global, const CipherOptions& options);

ExitStatus create_caller(const GlobalOptions& global, const CallerOptions& options);
ExitStatus get_caller(const GlobalOptions& global, const CallerOptions& options);
ExitStatus list_callers(const GlobalOptions& global, const CallerOptions& options);
ExitStatus update_caller(const GlobalOptions& global, const CallerOptions& options);
ExitStatus delete_caller(const GlobalOptions& global, const CallerOptions& options);
ExitStatus add_credential(const GlobalOptions& global, const CallerOptions& options);
ExitStatus revoke_credential(const GlobalOptions& global, const CallerOptions& options);

}  // namespace pairgate::cli
