pairgate_part(field USES pairgate_kernels)
