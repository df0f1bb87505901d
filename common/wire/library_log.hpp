// What gRPC and protobuf would write to standard error, in whichever way their versions log.
#pragma once

#include <string_view>

namespace pairgate::wire {

struct LibraryMessage {
  enum class Library { grpc, protobuf };
  enum class Severity { detail, fault, fatal };  // after the last, the process aborts

  Library library;
  Severity severity;
  std::string_view text;
};

// Any thread may call it.
using LibraryLog = void (*)(const LibraryMessage&);

// For the whole process, in place of standard error or an earlier receiver.
void divert_library_logs(LibraryLog receiver);

}  // namespace pairgate::wire
