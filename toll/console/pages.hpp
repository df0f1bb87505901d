// The pages that ask the toll server.
#pragma once

#include "console/http.hpp"
#include "console/layout.hpp"
#include "pairgate/client.hpp"

namespace pairgate::toll::console {

// Safe to share between threads.
class Pages {
 public:
  Pages(ClientOptions server, std::int64_t certificate_expire_time);
  ~Pages();

  // For an operator who is signed in, and whose form, if any, is genuine.
  Reply answer(const Request& request, const std::string& form_token) const;

 private:
  struct State;
  std::unique_ptr<const State> state_;
};

}  // namespace pairgate::toll::console
