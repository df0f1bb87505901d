pairgate_part(files SOURCES private_files.cpp standard_streams.cpp USES pairgate_kernels)
