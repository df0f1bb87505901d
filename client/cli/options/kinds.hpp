// The kinds of option that the commands share.
#pragma once

#include <CLI/App.hpp>
#include <charconv>

#include "base/text.hpp"
#include "base/time.hpp"
#include "cli/commands.hpp"

namespace pairgate::cli::options {

using Command = CLI::App;
using Text = const std::string&;

inline std::string suite_aliases() {
  std::string aliases;
  for (const Suite suite : all_suites()) {
    if (suite_curve(suite) == "bls12-381" || suite == Suite::rsa)
      aliases.append(suite_alias(suite)).append(", ");
  }
  return aliases + "the same but rsa after alt-bn128- or bls24-509-, and alt-bn128-keccak";
}

inline std::string check_suite(Text name) {
  if (parse_suite(name)) return {};
  return excerpt(name) + " is neither a ciphersuite ID nor one of " + suite_aliases();
}

// An unset shell variable must not pass for an option that was left out.
inline CLI::Option* add_text(Command* command, Text flag, Text kind, std::string& value,
                             Text help) {
  return command->add_option(flag, value, help)->type_name(kind)->check([](Text text) {
    return text.empty() ? "the value is empty" : "";
  });
}

inline void add_name(Command* command, std::string& name, Text help) {
  add_text(command, "NAME", "", name, help)->required();
}

inline CLI::Option* add_parsed(Command* command, Text flag, Text kind,
                               const std::function<void(Text)>& take, Text help) {
  return command->add_option_function<std::string>(flag, take, help)->type_name(kind);
}

// CLI11 would read 010 as eight, and an empty value as zero.
inline std::uint32_t number_for(Text flag, Text text, std::uint32_t least) {
  const auto number = whole_number(text);
  if (number && *number >= least) return *number;
  throw CLI::ValidationError(flag, excerpt(text) + " is not a whole number from " +
                                       std::to_string(least) + " to " + with_commas(UINT32_MAX));
}

inline CLI::Option* add_version(Command* command, std::uint32_t& version, Text help) {
  const auto take = [&version](Text text) { version = number_for("--version", text, 1); };
  return add_parsed(command, "--version", "N", take, help);
}

inline std::uint64_t long_number_for(Text flag, Text text, std::uint64_t least) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size() && number >= least) return number;
  throw CLI::ValidationError(
      flag, excerpt(text) + " is not a whole number from " + std::to_string(least));
}

inline std::chrono::seconds length_for(Text flag, Text text) {
  if (const auto length = parse_length(text)) return *length;
  throw CLI::ValidationError(flag,
                             excerpt(text) + " is not a length of time such as 90m, 12h or 30d");
}

inline std::chrono::sys_seconds time_for(Text flag, Text text) {
  if (const auto time = parse_time(text)) return *time;
  throw CLI::ValidationError(flag, excerpt(text) +
                                       " is not a date such as 2030-01-31, or a time with its zone "
                                       "such as 2030-01-31T12:00:00Z");
}

template <class Options>
CLI::Option* add_output(Command* command, Options& options, Text help) {
  auto* out = add_text(command, "-o,--out", "FILE", options.out_file, help);
  command->add_flag("--force", options.force, "Replace that file if it exists")->needs(out);
  return out;
}

// Where the parser leaves the command that was chosen.
struct Choice {
  GlobalOptions global;
  std::function<ExitStatus()> action;

  template <class Options>
  Command* add(Command* parent, Text name, ExitStatus (*body)(const GlobalOptions&, const Options&),
               Options& options, Text help) {
    return parent->add_subcommand(name, help)->callback([this, body, &options] {
      action = [this, body, &options] { return body(global, options); };
    });
  }
};

}  // namespace pairgate::cli::options
