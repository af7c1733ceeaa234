ntlc_add_layer(lower USES infer emit
    SOURCES basics.c calls.c children.c choices.c comparisons.c effects.c expressions.c fusion.c handlers.c
        initializers.c lifetimes.c lists.c loops.c math.c members.c operands.c operators.c
        statements.c stores.c tables.c variables.c world.c writer.c)
