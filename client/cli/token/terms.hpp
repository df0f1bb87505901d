// How a token key's windows and limits are shown.
#pragma once

#include "base/text.hpp"
#include "base/time.hpp"
#include "cmdline/output/json.hpp"
#include "pairgate/token.hpp"

namespace pairgate::cli {

inline cmdline::JsonObject& add_terms(cmdline::JsonObject& object, const TokenKey& key) {
  return object.add("announce_time", utc_time(key.announce_time))
      .add("start_time", utc_time(key.start_time))
      .add("end_time", utc_time(key.end_time))
      .add("expire_time", utc_time(key.expire_time))
      .add("cap", key.cap)
      .add("quota", key.quota)
      .add_flag("renew", key.renew);
}

inline std::string terms_as_text(const TokenKey& key) {
  return "  issues from " + utc_time(key.start_time) + " until " + utc_time(key.end_time) +
         ", redeems until " + utc_time(key.expire_time) + "\n  cap " + with_commas(key.cap) +
         (key.quota == 0 ? ", no quota" : ", quota " + with_commas(key.quota)) +
         (key.renew ? ", renews itself\n" : ", does not renew\n");
}

}  // namespace pairgate::cli
