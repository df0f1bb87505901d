// Owning OpenSSL's objects, and noticing its failures.
#pragma once

#include <openssl/err.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace pairgate::openssl {

template <auto release>
struct Releaser {
  void operator()(auto* object) const { release(object); }
};

template <class T, auto release>
using Owned = std::unique_ptr<T, Releaser<release>>;

inline void require(bool succeeded, const char* task) {
  if (succeeded) return;
  ERR_clear_error();
  throw std::runtime_error(std::string("OpenSSL could not compute ") + task);
}

// OpenSSL's decoders free their copies of an RSA key unwiped. A program that holds one calls this
// before any other use of OpenSSL, or it throws std::logic_error.
void wipe_what_it_frees();

}  // namespace pairgate::openssl
