pairgate_part(curve USES pairgate_tower)
