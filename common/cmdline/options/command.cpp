#include "options/command.hpp"

#include <CLI/App.hpp>
#include <charconv>

#include "base/text.hpp"
#include "base/time.hpp"
#include "cmdline/output/stream.hpp"

namespace pairgate::cmdline {

ExitStatus GlobalOptions::print(const Json& object, std::string_view text) const {
  Stream::standard_output().write(json ? json_line(object) : text);
  return ExitStatus::success;
}

// CLI11 would read 010 as eight, and an empty value as zero.
std::uint64_t number_in(Text text, std::uint64_t least, std::uint64_t most) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size() && number >= least && number <= most)
    return number;
  throw std::invalid_argument(excerpt(text) + " is not a whole number from " + with_commas(least) +
                              (most == UINT64_MAX ? "" : " to " + with_commas(most)));
}

std::chrono::seconds length_in(Text text) {
  if (const auto length = parse_length(text)) return *length;
  throw std::invalid_argument(excerpt(text) + " is not a length of time such as 90m, 12h or 30d");
}

std::chrono::sys_seconds time_in(Text text) {
  if (const auto time = parse_time(text)) return *time;
  throw std::invalid_argument(
      excerpt(text) +
      " is not a date such as 2030-01-31, or a time with its zone such as 2030-01-31T12:00:00Z");
}

std::string not_empty(Text text) {
  if (text.empty()) throw std::invalid_argument("the value is empty");
  return text;
}

Option Option::required() const { return Option(option_->required()); }
Option Option::needs(Option other) const { return Option(option_->needs(other.option_)); }
Option Option::excludes(Option other) const { return Option(option_->excludes(other.option_)); }
Option Option::under(Text heading) const { return Option(option_->group(heading)); }

Command Command::group(Text name, Text help) const {
  return {*parser_->add_subcommand(name, help)->require_subcommand(0, 1), *chosen_};
}

Command Command::add(Text name, const Action& action, Text help) const {
  const auto choose = [chosen = chosen_, action] { *chosen = action; };
  return {*parser_->add_subcommand(name, help)->callback(choose), *chosen_};
}

Option Command::parsed(Text name, Text kind, const Take& take, Text help) const {
  const auto take_or_refuse = [take, long_name = name.substr(name.rfind(',') + 1)](Text text) {
    try {
      take(text);
    } catch (const std::invalid_argument& fault) {
      throw CLI::ValidationError(long_name, fault.what());
    }
  };
  return Option(
      parser_->add_option_function<std::string>(name, take_or_refuse, help)->type_name(kind));
}

Option Command::text(Text name, Text kind, std::string& value, Text help) const {
  return parsed(name, kind, [&value](Text text) { value = not_empty(text); }, help);
}

Option Command::list(Text name, Text kind, std::vector<std::string>& values, Text help) const {
  return Option(parser_->add_option(name, values, help)->type_name(kind)->allow_extra_args(false));
}

Option Command::arguments(Text name, std::vector<std::string>& values, Text help) const {
  return Option(parser_->add_option(name, values, help)->type_name(""));
}

Option Command::flag(Text name, bool& value, Text help) const {
  return Option(parser_->add_flag(name, value, help));
}

Option Command::flag(Text name, const std::function<void()>& take, Text help) const {
  return Option(parser_->add_flag_callback(name, take, help));
}

Command Command::argument(Text name, std::string& value, Text help) const {
  text(name, "", value, help).required();
  return *this;
}

Option Command::output(std::string& file, bool& may_replace, Text help) const {
  const Option out = text("-o,--out", "FILE", file, help);
  flag("--force", may_replace, "Replace that file if it exists").needs(out);
  return out;
}

void Command::footer(Text text) const { parser_->footer(text); }

}  // namespace pairgate::cmdline
