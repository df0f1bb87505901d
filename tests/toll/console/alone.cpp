// A console in a process of its own, so that a test can stop or freeze the server behind it.
//
//   console_alone SERVER PASSWORD-FILE --listen HOST:PORT

#include <unistd.h>

#include <iostream>
#include <vector>

#include "console/console.hpp"

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  pairgate::toll::ConsoleOptions options{pairgate::wire::parse_address(words.at(words.size() - 1)),
                                         {.server = words.at(0), .insecure = true},
                                         words.at(1)};
  const pairgate::toll::Console console(options);
  const std::string url = console.url();
  const std::size_t host = url.find("//") + 2;
  std::cout << "listening on " << url.substr(host, url.size() - host - 1) << '\n' << std::flush;
  pause();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
