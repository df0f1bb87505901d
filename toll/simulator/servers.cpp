#include "simulator/servers.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <system_error>

#include "base/file_descriptor.hpp"
#include "base/files.hpp"

namespace pairgate::toll::simulator {
namespace {

namespace fs = std::filesystem;

constexpr int start_patience_ms = 60'000;
constexpr int restart_attempts = 50;
constexpr int not_run = 127;
constexpr std::string_view greeting = "listening on ";
constexpr std::array<const char*, 3> role_names{"registration", "verify", "payment"};

fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

std::string signer_program() {
  const fs::path beside = own_program().parent_path() / "pairgated";
  return fs::exists(beside) ? beside.string() : "pairgated";
}

int started(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot start a server");
  return result;
}

// Empty if the writer ends or stalls first.
std::string first_line(int descriptor) {
  std::string line;
  for (pollfd wait{descriptor, POLLIN, 0};;) {
    const int ready = poll(&wait, 1, start_patience_ms);
    if (ready < 0 && errno == EINTR) continue;
    char letter = 0;
    if (ready <= 0 || read(descriptor, &letter, 1) != 1) return {};
    if (letter == '\n') return line;
    line += letter;
  }
}

}  // namespace

class Servers::Process {
 public:
  Process(std::vector<std::string> command, fs::path log)
      : command_(std::move(command)), log_(std::move(log)), address_(start("127.0.0.1:0")) {
    if (address_.empty()) throw failure("did not start");
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { stop(); }

  const std::string& address() const { return address_; }

  // For a moment, an outgoing connection may hold the port.
  void crash() {
    check_alive();
    stop();
    for (int attempt = 1; start(address_).empty(); ++attempt) {
      if (attempt == restart_attempts) throw failure("did not start again");
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }

  void check_alive() {
    if (pid_ > 0 && waitpid(pid_, &status_, WNOHANG) == pid_) pid_ = 0;
    if (pid_ <= 0) throw failure("has died");
  }

 private:
  // Returns its address, or nothing.
  std::string start(const std::string& address) {
    std::vector<std::string> words = command_;
    words.insert(words.end(), {"--listen", address});
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
    const FileDescriptor log(
        started(open(log_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)));
    std::array<int, 2> ends{};
    started(pipe2(ends.data(), O_CLOEXEC));
    output_ = FileDescriptor(ends[0]);
    {
      const FileDescriptor input(ends[1]);
      const pid_t parent = getpid();
      pid_ = started(fork());
      if (pid_ == 0) {
        // In a group of its own, it outlasts a Ctrl-C for as long as the simulator needs it.
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && setpgid(0, 0) == 0 &&
            dup2(input.number(), STDOUT_FILENO) >= 0 && dup2(log.number(), STDERR_FILENO) >= 0)
          execvp(argv[0], argv.data());
        _exit(not_run);
      }
    }
    const std::string line = first_line(output_.number());
    if (line.starts_with(greeting)) return line.substr(greeting.size());
    stop();
    return {};
  }

  void stop() {
    if (pid_ <= 0) return;
    kill(pid_, SIGKILL);
    while (waitpid(pid_, &status_, 0) < 0 && errno == EINTR) continue;
    pid_ = 0;
  }

  ServiceError failure(const std::string& what) const {
    std::string cause = "its log is empty";
    std::ifstream log(log_);
    for (std::string line; std::getline(log, line);) cause = "its log ends: " + line;
    if (WIFEXITED(status_) && WEXITSTATUS(status_) == not_run)
      cause = "it must be beside pairgate-toll, or on the PATH";
    return {ServiceError::Code::aborted, "", command_.front() + ' ' + what + "; " + cause};
  }

  std::vector<std::string> command_;
  fs::path log_;
  pid_t pid_ = 0;
  int status_ = 0;
  FileDescriptor output_;
  std::string address_;
};

Servers::Servers(fs::path folder, bool separate, Seconds time)
    : folder_(std::move(folder)), now_(0) {
  set_time(time);
  const auto add = [&](std::vector<std::string> command, const std::string& name) {
    processes_.push_back(std::make_unique<Process>(std::move(command), folder_ / (name + ".log")));
  };
  add(signer_command(), "pairgated");
  const std::vector<std::string> command = toll_command(processes_.front()->address());
  if (separate) {
    for (const char* role : role_names) {
      std::vector<std::string> words = command;
      words.insert(words.end(), {"--roles", role});
      add(std::move(words), role);
    }
  } else {
    add(command, "toll");
  }
  crasher_ = std::thread([this] { run_crashes(); });
}

Servers::~Servers() {
  {
    const std::scoped_lock lock(mutex_);
    is_ending_ = true;
  }
  changed_.notify_all();
  crasher_.join();
}

std::vector<std::string> Servers::signer_command() const {
  return {signer_program(),  "--data",     folder_ / "keys", "--state",
          folder_ / "state", "--insecure", "--clock-file",   folder_ / "clock"};
}

std::vector<std::string> Servers::toll_command(const std::string& signer) const {
  return {own_program(), "serve",           "--data",         folder_ / "toll",
          "--state",     folder_ / "state", "--pairgated",    signer,
          "--insecure",  "--clock-file",    folder_ / "clock"};
}

std::vector<std::vector<std::string>> Servers::console_commands() const {
  const std::string signer = "127.0.0.1:50059";
  std::vector<std::vector<std::string>> commands{signer_command(), toll_command(signer)};
  commands[0].insert(commands[0].end(), {"--listen", signer});
  commands[1].insert(commands[1].end(),
                     {"--listen", "127.0.0.1:50061", "--console", "127.0.0.1:50062"});
  return commands;
}

Servers::Process& Servers::process(Role role) const {
  if (role == Role::signer) return *processes_.front();
  return *processes_[processes_.size() == 2 ? 1 : 1 + static_cast<std::size_t>(role)];
}

// Callers try again by themselves, so that they notice a dead server or a signal between tries.
ClientOptions Servers::client(Role role) const {
  return {.server = process(role).address(),
          .insecure = true,
          .retry_timeout = std::chrono::milliseconds(500)};
}

void Servers::set_time(Seconds time) {
  if (now_.exchange(time) == time) return;
  const fs::path draft = folder_ / "clock.new";
  if (!(std::ofstream(draft) << time << '\n' << std::flush))
    throw std::runtime_error("cannot write " + quoted(draft));
  fs::rename(draft, folder_ / "clock");
}

void Servers::crash(Role role, std::chrono::microseconds delay) {
  const std::scoped_lock lock(mutex_);
  pending_.emplace_back(role, delay);
  changed_.notify_all();
}

std::size_t Servers::finish_crashes() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return pending_.empty(); });
  if (failure_) std::rethrow_exception(failure_);
  return crashes_;
}

void Servers::check_alive() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  if (!pending_.empty()) return;  // the processes are then the other thread's
  for (const auto& each : processes_) each->check_alive();
}

std::optional<Servers::Crash> Servers::await_crash() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return is_ending_ || !pending_.empty(); });
  return is_ending_ ? std::nullopt : std::optional(pending_.front());
}

// This thread is the parent of what it restarts, and so it lasts as long as they must.
void Servers::run_crashes() {
  while (const auto next = await_crash()) {
    const auto [role, delay] = *next;
    std::exception_ptr failure;
    try {
      std::this_thread::sleep_for(delay);
      process(role).crash();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = failure;
    pending_.pop_front();
    ++crashes_;
    changed_.notify_all();
  }
}

}  // namespace pairgate::toll::simulator
