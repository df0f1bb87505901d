// Commands and their options. CLI11 parses them, and is kept out of here as it is slow to compile.
#pragma once

#include <chrono>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "cmdline/errors.hpp"
#include "pairgate/connection.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace pairgate::cmdline {

using Text = const std::string&;

// What goes before or after any command.
struct GlobalOptions {
  ClientOptions client;
  std::string encoding;  // of the text that it reads; empty if none was named
  bool json = false;

  // Writes a result to standard output, as a line of JSON or as the text for people.
  ExitStatus print(const Json& object, std::string_view text) const;
};

// These read an option's value, and throw std::invalid_argument.
std::uint64_t number_in(Text text, std::uint64_t least, std::uint64_t most = UINT64_MAX);
std::chrono::seconds length_in(Text text);
std::chrono::sys_seconds time_in(Text text);
// An unset shell variable must not pass for an option that was left out.
std::string not_empty(Text text);

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option required() const;
  Option needs(Option other) const;
  Option excludes(Option other) const;
  // In the help.
  Option under(Text heading) const;

 private:
  CLI::Option* option_;
};

// A handle on the program, on a group of commands, or on one command. What an option sets must
// outlive the parsing and the command's run.
class Command {
 public:
  // It throws ServiceError if the server fails it, and another exception if its arguments, input
  // or output do.
  using Action = std::function<ExitStatus(const GlobalOptions&)>;
  // It refuses a value by throwing std::invalid_argument.
  using Take = std::function<void(Text)>;

  // The parser leaves the action of the command that was named in `chosen`.
  Command(CLI::App& parser, Action& chosen) : parser_(&parser), chosen_(&chosen) {}

  // A command that only has commands under it.
  Command group(Text name, Text help) const;
  Command add(Text name, const Action& action, Text help) const;
  template <class Options>
  Command add(Text name, ExitStatus (*body)(const GlobalOptions&, const Options&),
              const Options& options, Text help) const {
    return add(
        name, [body, &options](const GlobalOptions& global) { return body(global, options); },
        help);
  }

  // A name with no dash is a positional argument. `kind` stands for the value in the help.
  Option parsed(Text name, Text kind, const Take& take, Text help) const;
  Option text(Text name, Text kind, std::string& value, Text help) const;
  // It may be repeated, with one value each time.
  Option list(Text name, Text kind, std::vector<std::string>& values, Text help) const;
  Option flag(Text name, bool& value, Text help) const;
  Option flag(Text name, const std::function<void()>& take, Text help) const;
  // Into an unsigned number, or an optional one.
  Option number(Text name, auto& value, std::uint64_t least, Text help) const {
    using Number = typename decltype(std::optional(value))::value_type;
    const auto take = [&value, least](Text text) {
      value = static_cast<Number>(number_in(text, least, std::numeric_limits<Number>::max()));
    };
    return parsed(name, "N", take, help);
  }

  // A positional argument that must be given. Returns this command.
  Command argument(Text name, std::string& value, Text help) const;
  // Any number of them.
  Option arguments(Text name, std::vector<std::string>& values, Text help) const;
  // Adds --out, which it returns, and --force.
  Option output(std::string& file, bool& may_replace, Text help) const;
  void footer(Text text) const;

  CLI::App& parser() const { return *parser_; }

 private:
  CLI::App* parser_;
  Action* chosen_;
};

}  // namespace pairgate::cmdline
