#define CATCH_CONFIG_RUNNER
#include <iostream>

#include "support/catch.hpp"
#include "support/seeded.hpp"
#include "support/vectors.hpp"

int main(int argc, char** argv) try {
  constexpr int skipped = 77;  // CTest's SKIP_RETURN_CODE
  if (Catch::Session().run(argc, argv) != 0) {
    std::cerr << "Repeat with PAIRGATE_TEST_SEED=" << pairgate::test::seed() << '\n';
    return 1;
  }
  return pairgate::test::vectors_were_skipped() ? skipped : 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
