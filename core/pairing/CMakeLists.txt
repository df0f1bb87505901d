pairgate_part(pairing USES pairgate_curve)
