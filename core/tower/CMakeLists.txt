pairgate_part(tower USES pairgate_field)
