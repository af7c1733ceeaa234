add_subdirectory(script)
