// What a caller is told when the database fails.
#pragma once

#include "refusal/refusal.hpp"
#include "sql/driver.hpp"

namespace pairgate::store {

inline constexpr std::chrono::milliseconds short_wait{250};

inline Refusal failed(const std::string& message, const std::string& cause,
                      std::chrono::milliseconds retry_after = {}) {
  return {Refusal::Code::unavailable, "STORAGE_FAILED", message, {{"cause", cause}}, retry_after};
}

// A write was refused, as it would rest on records that another process has changed.
class Stale : public Refusal {
 public:
  Stale()
      : Refusal(
            failed("the server is reloading its database, so nothing was changed: repeat the call",
                   "another process has written to the database", short_wait)) {}
};

inline Refusal unchecked() {
  return {Refusal::Code::unavailable,
          "STORAGE_FAILED",
          "the server has not yet checked its spent tokens, and spent nothing: repeat the call",
          {},
          short_wait};
}

Refusal refusal_for(const sql::Error& error);

}  // namespace pairgate::store
