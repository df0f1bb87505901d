// `pairgate timelock`.
#include "base/hex.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cli/cipher/chain_file.hpp"
#include "cli/cipher/streams.hpp"
#include "cmdline/input/hex.hpp"
#include "cmdline/output/json.hpp"

namespace pairgate::cli {
namespace {

constexpr std::int64_t year_10000 = 253'402'300'800;

}  // namespace

ExitStatus timelock_encrypt(const GlobalOptions& global, const CipherOptions& options) {
  if (options.round == 0 && !options.open_time)
    throw std::invalid_argument("give --round, --at or --in; see pairgate timelock encrypt --help");
  if (options.chain_file == "-" && options.file == "-")
    throw std::invalid_argument("standard input cannot give both the chain and the file");
  const timelock::Chain chain =
      options.chain_file.empty() ? timelock::quicknet() : read_chain(options.chain_file);
  const std::uint64_t round = options.open_time
                                  ? chain.round_at(options.open_time->time_since_epoch().count())
                                  : options.round;
  if (round >= chain.round_at(year_10000))
    throw std::invalid_argument("that round is past the year 9999");
  const std::chrono::sys_seconds due(
      std::chrono::seconds(chain.genesis_time + (round - 1) * chain.period));

  const auto form = options.armor ? timelock::Form::armored : timelock::Form::binary;
  Streams(options, OutputFile::Readers::usual)
      .encrypt([&](const ByteReader& in,
                   const ByteWriter& out) { timelock::encrypt(chain, round, form, in, out); },
               options.armor);

  if (global.json && options.out_file != "-") {
    Stream::standard_output().write(JsonObject()
                                        .add("round", round)
                                        .add("due_time", utc_time(due))
                                        .add("chain_hash", to_hex(chain.hash()))
                                        .line());
  }
  const bool is_past =
      due <= std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  Stream::standard_error().write(is_past ? "pairgate: warning: round " + std::to_string(round) +
                                               " was due at " + utc_time(due) +
                                               ", so anyone can open this now\n"
                                         : "Locked until round " + std::to_string(round) +
                                               ", which is due at " + utc_time(due) + ".\n");
  return ExitStatus::success;
}

ExitStatus timelock_decrypt(const GlobalOptions& /*global*/, const CipherOptions& options) {
  Bytes signature;
  if (const std::string fault = read_hex_field(options.signature, signature); !fault.empty())
    throw std::invalid_argument("--signature " + fault);
  Streams(options, OutputFile::Readers::owner)
      .decrypt([&](const ByteReader& in, const ByteWriter& out) {
        timelock::decrypt(signature, in, out);
      });
  return ExitStatus::success;
}

}  // namespace pairgate::cli
