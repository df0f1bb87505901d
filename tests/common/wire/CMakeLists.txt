pairgate_test(wire_test SOURCES formats_test.cpp wire_test.cpp
              USES pairgate_connection pairgate_proto pairgate_token_list pairgate_wire)
target_compile_options(wire_test PRIVATE -O0)
