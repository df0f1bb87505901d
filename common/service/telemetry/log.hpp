// The log, on standard error: one event a line.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <variant>

namespace pairgate::telemetry {

// Text may be any bytes, from anyone: it is escaped, and cut if it is very long.
struct Field {
  Field(std::string_view field_name, std::string_view text) : name(field_name), value(text) {}
  Field(std::string_view field_name, std::integral auto number)
      : name(field_name), value(static_cast<std::int64_t>(number)) {}

  std::string_view name;
  std::variant<std::string_view, std::int64_t> value;
};

enum class Level { debug, info, warning, error };
enum class LogFormat { json, text };

// Also takes over the messages of gRPC and protobuf.
void start_log(Level least, LogFormat format);

// Never throws, and never waits for a slow reader of standard error.
void log(Level level, std::string_view message, std::initializer_list<Field> fields = {}) noexcept;

// If standard error is a file that has been moved away since start_log(), goes on under the name
// that it had. A failure is logged.
void reopen_log();

// Writes out what is waiting, within a second.
void flush_log();

}  // namespace pairgate::telemetry
