ntlc_add_layer(lower USES analysis check emit
    SOURCES builtins.c call_graph.c calls.c constants.c debugging.c forms.c functions.c fusion.c
        indexed_stores.c maps.c messages.c owners.c sequences.c
        handlers.c instance_calls.c instructions.c interpret.c layouts.c lists.c loops.c lower.c
        members.c operands.c operators.c partition.c signatures.c stores.c tables.c unit.c world.c
        writer.c
        waits.c)
