add_compile_options(-O0)

pairgate_test(core_keystore_test LABEL core USES pairgate_keystore
  SOURCES open_test.cpp tree_test.cpp)
pairgate_test(core_keystore_vectors_test LABEL core USES pairgate_keystore
  SOURCES vectors_test.cpp)
