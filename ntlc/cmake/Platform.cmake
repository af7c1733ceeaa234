# Which files of ntlc/platform and runtime/platform are built, and what they alone may see.
if(WIN32)
    set(NTL_PLATFORM windows)
    set(NTL_PLATFORM_DEFINITIONS _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN)
else()
    set(NTL_PLATFORM posix)
    set(NTL_PLATFORM_DEFINITIONS _XOPEN_SOURCE=700 _DEFAULT_SOURCE)
endif()

# MinGW's isnan and signbit narrow a double in a branch that is never taken, and GCC warns of it.
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    add_compile_options(-Wno-float-conversion)
endif()
