// `pairgate timelock`.
#include <fmt/format.h>

#include "base/encoding.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cli/cipher/chain_file.hpp"
#include "cli/cipher/streams.hpp"
#include "cmdline/input/hex.hpp"
#include "cmdline/input/text_input.hpp"

namespace pairgate::cli {
namespace {

constexpr std::int64_t year_10000 = 253'402'300'800;

struct TimelockOptions : StreamOptions {
  std::string chain_file;
  std::uint64_t round = 0;
  std::optional<std::chrono::sys_seconds> open_time;
  std::optional<std::chrono::seconds> delay;
  bool armor = false;
  bool yes = false;
  std::string signature;
};

timelock::Chain chain_for(const GlobalOptions& global, const TimelockOptions& options) {
  if (options.chain_file == "-" && options.file == "-")
    throw std::invalid_argument("standard input cannot give both the chain and the file");
  return options.chain_file.empty() ? timelock::quicknet()
                                    : read_chain(options.chain_file, global.encoding);
}

// In whole seconds, as finer units cannot count to the year 9999.
std::chrono::sys_seconds this_second() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

ExitStatus timelock_encrypt(const GlobalOptions& global, const TimelockOptions& options) {
  using namespace std::chrono_literals;
  if (options.round == 0 && !options.open_time && !options.delay)
    throw std::invalid_argument("give --round, --at or --in; see pairgate timelock encrypt --help");
  const timelock::Chain chain = chain_for(global, options);
  const std::chrono::sys_seconds now = this_second();
  std::optional<std::chrono::sys_seconds> asked = options.open_time;
  if (options.delay) asked = *options.delay == 0s ? now : now + 1s + *options.delay;
  const std::uint64_t round =
      asked ? chain.round_at(asked->time_since_epoch().count()) : options.round;
  if (round >= chain.round_at(year_10000))
    throw std::invalid_argument("that round is past the year 9999");
  const std::chrono::sys_seconds due(
      std::chrono::seconds(chain.genesis_time + (round - 1) * chain.period));
  // A past time is a mistake even if its round is still a moment away.
  if (asked.value_or(due) <= now && !options.yes) {
    throw std::invalid_argument(fmt::format(
        "{} is not in the future, so anyone could open the file from {} on (round {}); it is now "
        "{}. Name a later time, or add --yes to write it anyway",
        utc_time(asked.value_or(due)), utc_time(due), round, utc_time(now)));
  }

  const auto form = options.armor ? timelock::Form::armored : timelock::Form::binary;
  Streams(options, OutputFile::Readers::usual)
      .encrypt([&](const ByteReader& in,
                   const ByteWriter& out) { timelock::encrypt(chain, round, form, in, out); },
               options.armor);

  if (options.out_file != "-")
    global.print(
        {{"round", round}, {"due_time", utc_time(due)}, {"chain_hash", to_hex(chain.hash())}}, "");
  note(due <= this_second()
           ? fmt::format("pairgate: warning: round {} was due at {}, so anyone can open this now",
                         round, utc_time(due))
           : fmt::format("Locked until round {}, which is due at {}.", round, utc_time(due)));
  return ExitStatus::success;
}

ExitStatus timelock_decrypt(const GlobalOptions& global, const TimelockOptions& options) {
  const Bytes signature = hex_of<std::invalid_argument>("--signature", options.signature);
  const timelock::Chain chain = chain_for(global, options);
  const timelock::Chain* required = options.chain_file.empty() ? nullptr : &chain;
  timelock::Opened opened;
  Streams streams(options, OutputFile::Readers::owner);
  const std::string start = text_of(streams.head()).substr(0, 4);
  // Armour is text, which a redirection in Windows PowerShell saves as UTF-16. A binary file
  // passes.
  const std::string encoding = start == "age-" ? "" : global.encoding;
  streams.decrypt([&](const ByteReader& in, const ByteWriter& out) {
    const auto read_bytes = [&](std::span<char> bytes) {
      return in({reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size()});
    };
    TextDecoder decoder(read_bytes, encoding);
    try {
      const auto read_text = [&](auto text) { return decoder.read(as_chars(text)); };
      opened = timelock::decrypt(signature, read_text, out, required);
    } catch (const EncodingError& error) {
      throw DecryptionError(error.what());
    } catch (const DecryptionError& error) {
      if (!encoding.empty() || start.find('\0') > 1) throw;
      throw DecryptionError(error.what() + encoding_advice(start));
    }
  });

  const std::string hash = to_hex(opened.chain_hash);
  if (!opened.is_checked) {
    note(fmt::format(
        "pairgate: warning: the beacon was not checked, since the chain {} is unknown. The file's "
        "writer may have made this signature, and not round {}; give --chain to check it",
        hash, opened.round));
  }
  if (options.out_file == "-") return ExitStatus::success;
  return global.print(
      {{"round", opened.round}, {"chain_hash", hash}, {"beacon_checked", opened.is_checked}}, "");
}

}  // namespace

void add_timelock_commands(Command program) {
  static TimelockOptions options;
  const Command group = program.group("timelock", "Encrypt to a future round of drand");
  const Command encrypt = add_filter(group, "encrypt", timelock_encrypt, options,
                                     "Lock a file until a round's beacon is out");
  const Option round = encrypt.number("--round", options.round, 1, "The round that opens it");
  const Option at = encrypt.parsed(
      "--at", "TIME", [](Text text) { options.open_time = time_in(text); },
      "The first round from this time on, such as 2030-01-31T12:00:00Z");
  const auto take_delay = [](Text text) { options.delay = length_in(text); };
  encrypt.parsed("--in", "LENGTH", take_delay, "The same, this long from now, such as 12h")
      .excludes(round)
      .excludes(at.excludes(round));
  encrypt.text("--chain", "FILE", options.chain_file,
               "The JSON of a drand network's /info (default: quicknet)");
  encrypt.flag("--armor", options.armor, "Write text");
  encrypt.flag("--yes", options.yes,
               "Accept a time or a round that is past, so that anyone can open it");

  const Command decrypt =
      add_filter(group, "decrypt", timelock_decrypt, options, "Open a binary or armoured file");
  decrypt.text("--signature", "HEX", options.signature, "The beacon of the file's round")
      .required();
  decrypt.text("--chain", "FILE", options.chain_file,
               "The /info of the network that it must be locked to, to check the beacon");
}

}  // namespace pairgate::cli
