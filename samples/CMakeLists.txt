# samples/run builds the target that is named like the folder.
add_subdirectory(dungeon)
