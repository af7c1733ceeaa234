return typeof and "Luau" or "not Luau"
