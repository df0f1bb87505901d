#include "store/failures.hpp"

namespace pairgate::store {

Refusal refusal_for(const sql::Error& error) {
  using enum sql::Error::Kind;
  switch (error.kind()) {
    case full:
      return {Refusal::Code::unavailable,
              "STORAGE_FULL",
              "the server's disk is full: free some space, and repeat the call",
              {{"cause", error.what()}}};
    case busy:
      return failed("another process is using the server's database: repeat the call", error.what(),
                    short_wait);
    case unreachable:
      return failed("the server cannot reach its database: repeat the call", error.what(),
                    short_wait);
    case in_doubt:
      return failed(
          "the database's answer was lost, so the change may have been made: repeat the "
          "same call to find out",
          error.what(), short_wait);
    case bad_text:
      return Refusal::invalid_field(error.what());
    case corrupt:
      return failed("the server's database is damaged: the operator must run `pairgated restore`",
                    error.what());
    default:
      return failed("the server's database failed, and the server's log has the cause",
                    error.what());
  }
}

}  // namespace pairgate::store
