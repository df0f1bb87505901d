pairgate_part(files SOURCES private_files.cpp USES pairgate_kernels)
