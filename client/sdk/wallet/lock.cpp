#include "sdk/wallet/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <thread>

#include "pairgate/wallet.hpp"

namespace pairgate::wallet {

IssuingLock::IssuingLock(const std::filesystem::path& wallet,
                         const std::function<void()>& while_waiting)
    : name_(wallet.string() + "-lock") {
  while (!try_lock()) {
    while_waiting();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

IssuingLock::~IssuingLock() {
  unlink(name_.c_str());
  close(descriptor_);
}

bool IssuingLock::try_lock() {
  descriptor_ = open(name_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
  const bool is_locked = descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
  const int error = errno;
  // The last holder may have deleted this file since it was opened.
  struct stat held{};
  struct stat named{};
  if (is_locked && fstat(descriptor_, &held) == 0 && stat(name_.c_str(), &named) == 0 &&
      held.st_ino == named.st_ino)
    return true;
  if (descriptor_ >= 0) close(descriptor_);
  if (is_locked || error == EWOULDBLOCK || error == EINTR) return false;
  throw WalletError("cannot lock \"" + name_ + "\": " + std::generic_category().message(error));
}

}  // namespace pairgate::wallet
