# A toolchain file: builds for 64-bit Windows on another system, with MinGW-w64.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)

# Libraries come from MinGW's folder and from CMAKE_FIND_ROOT_PATH, never from this machine's.
list(APPEND CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_FIND_ROOT_PATH)
list(JOIN CMAKE_FIND_ROOT_PATH "/lib/pkgconfig:" ntl_module_folders)
set(ENV{PKG_CONFIG_LIBDIR} "${ntl_module_folders}/lib/pkgconfig")
