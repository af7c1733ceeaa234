ntlc_add_layer(diagnose USES analysis
    SOURCES builtin_calls.c builtins.c calls.c expressions.c family_fields.c family_flow.c
        findings.c functions.c guards.c habits.c instances.c keys.c lookups.c lost_writes.c members.c
        mod_names.c names.c nils.c operators.c origins.c queries.c reports.c statements.c stored_fields.c
        searches.c stores.c values.c vocabulary.c)
