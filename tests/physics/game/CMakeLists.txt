# A game in plain C, built from the installed package.
cmake_minimum_required(VERSION 3.21)
project(game C)

find_package(ntl REQUIRED COMPONENTS physics)
ntl_add_schema(rules ../queries.ntl)
target_link_libraries(rules PUBLIC ntl::physics)
ntl_add_tests(rules)
