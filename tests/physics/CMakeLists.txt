if(NOT TARGET ntl::physics)
    return()
endif()

ntl_add_schema(physics_rules rules.ntl)
target_link_libraries(physics_rules PUBLIC ntl::physics)
ntl_add_tests(physics_rules)
