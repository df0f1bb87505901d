# CTest reads this, so that the tests' servers keep no secret or mark in the user's own home.
if(NOT DEFINED ENV{PAIRGATE_TEST_STATE})
  set(ENV{PAIRGATE_TEST_STATE} /tmp/pairgate-tests-$ENV{USER})
endif()
set(ENV{XDG_STATE_HOME} $ENV{PAIRGATE_TEST_STATE})
