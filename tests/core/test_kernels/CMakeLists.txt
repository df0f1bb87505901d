# Kernels that only tests and benchmarks run.
pairgate_part(test_kernels EXPORTS ALL SOURCES plain_vector.cpp USES pairgate_pairing)
