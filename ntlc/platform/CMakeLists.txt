ntlc_add_layer(platform SOURCES ${NTL_PLATFORM}.c)
target_compile_definitions(ntlc_platform PRIVATE ${NTL_PLATFORM_DEFINITIONS})
