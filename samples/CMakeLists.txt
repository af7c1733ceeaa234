# samples/run builds the target that is named like the folder.
add_subdirectory(dungeon)
add_subdirectory(pong)
add_subdirectory(bonfire)
add_subdirectory(swarm)
add_subdirectory(editor)
