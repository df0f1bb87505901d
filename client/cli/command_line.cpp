// Every command and option. With the headers in options/, this is the only file that includes
// CLI11, which is slow to compile.
#include "cli/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/options/ciphers.hpp"
#include "cli/options/lab.hpp"
#include "cli/options/program.hpp"
#include "cli/options/tokens.hpp"
#include "cmdline/output/stream.hpp"
#include "load/command.hpp"

namespace pairgate::cli {
namespace {

using namespace options;

KeyPurpose purpose_for(Text name) {
  for (const KeyPurpose purpose :
       {KeyPurpose::sign, KeyPurpose::token, KeyPurpose::ibe, KeyPurpose::agree}) {
    if (name == purpose_name(purpose)) return purpose;
  }
  throw CLI::ValidationError("--purpose", excerpt(name) + " is not sign, token, ibe or agree");
}

ExitStatus run_load(const GlobalOptions& global, const load::Options& asked) {
  return load::run(asked, global.client, global.json,
                   [](std::string_view text) { Stream::standard_output().write(text); });
}

class CommandLine : public Program {
 public:
  CommandLine()
      : Program({"pairgate",
                 "BLS signatures, anonymous tokens and identity-based encryption, with pairgated.",
                 PAIRGATE_VERSION, "PAIRGATE_PROFILE", "127.0.0.1:50051", "verify"}) {
    add_verify();
    add_sign();
    add_combine();
    add_group();
    add_load();
    add_tokens(*this, app.add_subcommand("token", "Get, keep and redeem anonymous tokens"), token_);
    add_ibe(*this, app.add_subcommand("ibe", "Encrypt to a name, and decrypt"), cipher_);
    add_timelock(*this, app.add_subcommand("timelock", "Encrypt to a future round of drand"),
                 cipher_);
    add_agree(*this, &app, cipher_);
    add_lab(*this, app.add_subcommand("lab", "Compute and compare pairings on any curve"), lab_);
    add_keys(app.add_subcommand("key", "Manage the server's keys"));
    add_callers(app.add_subcommand("caller", "Manage who may call the server"));
    app.add_subcommand("info", "Show the server's version, limits and problems")->callback([this] {
      action = [this] { return info(global); };
    });
  }

 private:
  void add_verify() {
    Command* command = add(&app, "verify", verify, verify_, "Verify the signatures in a file");
    add_text(command, "FILE", "", verify_.file,
             "JSON Lines, a JSON array or CSV, or - for standard input.\n"
             "Rows have public_key (or key_name), message and signature")
        ->required();
    add_text(command, "--suite", "SUITE", verify_.suite,
             "For rows that name none: a ciphersuite ID, or one of\n" + suite_aliases())
        ->check(check_suite);
    auto* key =
        add_text(command, "--key", "NAME", verify_.key, "A stored key, for rows with no key");
    command->add_flag("--local", verify_.local, "Verify in this process, with no server")
        ->excludes(key);
  }

  void add_sign() {
    Command* command = add(&app, "sign", sign, sign_, "Sign with a stored key");
    add_name(command, sign_.name, "The key");
    auto* one = add_parsed(
        command, "--message", "HEX", [this](Text hex) { sign_.message = hex; }, "What to sign");
    add_text(command, "--messages", "FILE", sign_.file,
             "Rows with a message in hex and an optional id: JSON Lines,\n"
             "a JSON array or CSV, or - for standard input")
        ->excludes(one);
    add_version(command, sign_.version, "The key's version (default: the newest)");
  }

  void add_combine() {
    Command* command =
        add(&app, "combine", combine, combine_, "Join one signer's signatures into one");
    add_text(command, "FILE", "", combine_.file,
             "JSON Lines, a JSON array or CSV, or - for standard input.\n"
             "Rows have message (or messages) and signature")
        ->required();
    add_parsed(
        command, "--suite", "SUITE",
        [this](Text name) { combine_.suite = parse_suite(name).value_or(Suite::rsa); },
        "The signatures' BLS suite")
        ->check(check_suite)
        ->required();
  }

  void add_group() {
    Command* command = add(&app, "group", compute, group_,
                           "Compute pairings and other group operations on public inputs");
    add_text(command, "FILE", "", group_.file,
             "JSON Lines, a JSON array or CSV, or - for standard input.\n"
             "Rows have curve, op and input, and for a hash dst")
        ->required();
    command->add_flag_callback(
        "--standard", [this] { group_.encoding = group::Encoding::standard; },
        "Rows that name no encoding have that of signatures, not the EVM's");
    command->add_flag("--local", group_.local, "Compute in this process, with no server");
    command->footer(
        "Curves: bls12-381, alt-bn128, bls24-509.\n"
        "Ops: g1_add, g2_add, g1_msm, g2_msm, pairing_check, pairing, map_g1, map_g2,\n"
        "hash_g1, hash_g2, validate_g1, validate_g2.");
  }

  void add_load() {
    Command* command = add(&app, "load", run_load, load_,
                           "Put a server under load, check every verdict, and report its speed");
    add_text(command, "--shape", "SHAPE", load_.shape,
             "What the signatures share: one-key (the default), one-message or distinct");
    add_text(command, "--suite", "SUITE", load_.suite,
             "The signatures' ciphersuite (default: g1-basic)");
    add_text(command, "--batch-sizes", "N,N", load_.batch_sizes,
             "A step for each size (default: 1,16,128,1024, or 1 with --rate)");
    add_text(command, "--bad-share", "SHARE", load_.bad_share,
             "The share of bad signatures, such as 0.01 or 1% (default: 0)");
    add_text(command, "--concurrency", "N", load_.concurrency,
             "Calls kept in flight (default: enough to keep the server busy)");
    add_text(command, "--rate", "N", load_.rate,
             "Send this many calls a second, however slowly they are answered");
    add_text(command, "--max-in-flight", "N", load_.max_in_flight,
             "With --rate, the most calls that may await an answer\n(default: 2000 for each "
             "connection)");
    add_text(command, "--connections", "N", load_.connections,
             "Connections that share the calls (default: 1)");
    add_text(command, "--duration", "TIME", load_.duration,
             "How long each step is measured, such as 500ms, 30s or 2m (default: 5s)");
    add_text(command, "--warmup", "TIME", load_.warmup,
             "Load before each step that is not measured (default: 1s)");
    add_text(command, "--timeout", "TIME", load_.timeout, "Each call's deadline (default: 10s)");
    add_text(command, "--corpus", "FILE", load_.corpus,
             "Read the signatures from this file, or save them there if it is new");
    add_text(command, "--corpus-size", "N", load_.corpus_size,
             "How many signatures to make (default: 8192, or more if the load needs it)");
    add_text(command, "--seed", "N", load_.seed,
             "Decides the keys, the messages and which signatures are bad (default: 1)");
    add_text(command, "--html", "FILE", load_.html, "Also write the report as a page with plots");
  }

  // Returns the option --purpose.
  CLI::Option* add_new_key_options(Command* command, Text suite_help) {
    add_parsed(
        command, "--suite", "SUITE", [this](Text name) { key_.suite = parse_suite(name); },
        suite_help + ": a ciphersuite ID, or one of\n" + suite_aliases())
        ->check(check_suite);
    add_text(command, "--dst", "TEXT", key_.dst, "Replaces the suite's domain tag, for life");
    add_token_terms(command, key_.terms);
    return add_parsed(
        command, "--purpose", "PURPOSE", [this](Text name) { key_.purpose = purpose_for(name); },
        "sign, token, ibe or agree, for life");
  }

  void add_import_options(Command* command) {
    add_new_key_options(command, "Needed, except for a keystore (g2-pop)")->default_str("sign");
    auto* keystore =
        add_text(command, "--keystore", "FILE", key_.keystore_file, "An EIP-2335 keystore");
    auto* password = add_text(command, "--password-file", "FILE", key_.password_file,
                              "Its password, which stays on this machine");
    auto* secret =
        add_text(command, "--secret-file", "FILE", key_.secret_file, "The secret: big-endian hex");
    auto* seed = add_text(command, "--seed-file", "FILE", key_.seed_file, "An EIP-2333 seed: hex");
    auto* path = add_text(command, "--path", "PATH", key_.path, "Such as m/12381/3600/0/0/0");
    keystore->needs(password)->excludes(secret)->excludes(seed);
    password->needs(keystore);
    secret->needs("--suite")->excludes(seed);
    seed->needs("--suite")->needs(path);
    path->needs(seed);
    command->footer("One FILE may be - for standard input.");
  }

  void add_keys(Command* group) {
    group->require_subcommand(0, 1);
    const auto named = [&](Text name, auto body, Text help) {
      Command* command = add(group, name, body, key_, help);
      add_name(command, key_.name, "The key");
      return command;
    };
    add_new_key_options(named("create", create_key, "Make a key with a random secret"),
                        "g1-basic by default, or for agree scott")
        ->required();
    add_import_options(named("import", import_key, "Make a key from a keystore, secret or seed"));
    add_version(named("get", get_key, "Show a key"), key_.version, "Show only this version");
    add(group, "list", list_keys, key_, "Show the keys that you may read")
        ->add_option("--prefix", key_.prefix, "Only the names that start with this");
    add_token_terms(
        named("rotate", rotate_key, "Add a version, for use from now or from its window"),
        key_.terms);
    add_version(named("disable", disable_key, "Stop a key from signing and verifying"),
                key_.version, "Only this version (default: all)");
    add_version(named("enable", enable_key, "Undo disable"), key_.version,
                "Only this version (default: all)");
    Command* destroy = named("destroy", destroy_key, "Erase a disabled secret for good");
    auto* version = add_version(destroy, key_.version, "The version to destroy");
    destroy->add_flag("--all", key_.all, "Destroy every version")->excludes(version);
    destroy->add_flag("--yes", key_.yes, "Confirm it");
    add_version(named("prove", prove_possession, "Give a pop key's proof of possession"),
                key_.version, "The key's version (default: the newest)");
  }

  Command* add_rights(Command* command) {
    command
        ->add_option("--grant", caller_.grants,
                     "Allow operations on keys, as in sign,verify:toll/*,test.\n"
                     "Operations: verify, sign, keys.read, keys.create, keys.import,\n"
                     "keys.rotate, keys.disable, keys.enable, keys.destroy, keys.*,\n"
                     "tokens.issue, tokens.redeem, tokens.restore, ibe.encrypt,\n"
                     "ibe.decrypt, ibe.extract, group, callers.manage, *. The last two of\n"
                     "ibe need identities, as in ibe.extract:mail:*@example.org.\n"
                     "It can be repeated")
        ->type_name("OPS[:KEYS[:IDENTITIES]]")
        ->allow_extra_args(false);
    add_parsed(
        command, "--rate", "N", [this](Text text) { caller_.rate = number_for("--rate", text, 0); },
        "Items a second, or 0 for the server's default");
    add_parsed(
        command, "--quota", "N",
        [this](Text text) { caller_.quota = number_for("--quota", text, 0); },
        "Tokens under each version of a key, or 0 for that version's quota");
    return command;
  }

  void add_callers(Command* group) {
    group->require_subcommand(0, 1);
    const auto named = [&](Text name, auto body, Text help) {
      Command* command = add(group, name, body, caller_, help);
      add_name(command, caller_.name, "The caller");
      return command;
    };
    add_rights(named("create", create_caller, "Make a caller, as yet with no credential"));
    named("get", get_caller, "Show a caller");
    add(group, "list", list_callers, caller_, "Show every caller");
    add_rights(named("update", update_caller, "Replace all a caller's grants, or its limits"))
        ->add_flag("--no-grants", caller_.no_grants, "Take every grant away")
        ->excludes("--grant");
    named("delete", delete_caller, "Remove a caller with its credentials");

    Command* credential = named("credential", add_credential, "Give a caller a credential");
    auto* out = add_text(credential, "--out", "PROFILE", caller_.out_file,
                         "Make a certificate, and write it into this new profile");
    credential->add_flag("--api-key", caller_.api_key, "Make an API key instead")->needs(out);
    add_text(credential, "--certificate", "FILE", caller_.certificate_file,
             "Register this certificate of your own, in PEM")
        ->excludes(out);
    add_text(named("revoke", revoke_credential, "Remove one of a caller's credentials"), "ID", "",
             caller_.credential_id, "The credential, as `caller get` shows it")
        ->required();
  }

  VerifyOptions verify_;
  SignOptions sign_;
  CombineOptions combine_;
  GroupOptions group_;
  LabOptions lab_;
  load::Options load_;
  KeyOptions key_;
  CallerOptions caller_;
  TokenOptions token_;
  CipherOptions cipher_;
};

}  // namespace

ExitStatus run(int argc, char** argv) { return CommandLine().run(argc, argv); }

}  // namespace pairgate::cli
