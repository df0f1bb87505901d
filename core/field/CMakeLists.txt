pairgate_part(field EXPORTS ALL USES pairgate_kernels)
