pairgate_part(pairing EXPORTS ALL USES pairgate_curve)
