ntlc_add_layer(check USES model syntax
    SOURCES bases.c bodies.c c_words.c check.c collisions.c components.c expressions.c extensions.c
        growing_types.c keyed_values.c links.c moves.c
        numbers.c placement.c prototypes.c records.c settings.c symbols.c totals.c types.c values.c
        interrupted.c)
