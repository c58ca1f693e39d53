find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)

# tests/LAYER/*.cpp test the library of that name. Tests of whole commands are in tests/cli.
file(GLOB entries RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *)
foreach(layer ${entries})
    if(TARGET sbstlab::${layer} AND NOT layer STREQUAL cli)
        file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
        add_executable(${layer}_tests ${sources})
        target_link_libraries(${layer}_tests PRIVATE sbstlab::${layer} GTest::gmock
                                                     GTest::gtest_main nlohmann_json::nlohmann_json)
        target_compile_definitions(${layer}_tests PRIVATE SBSTLAB_SOURCE="${PROJECT_SOURCE_DIR}")
        target_compile_options(${layer}_tests PRIVATE -O0)
        set_target_properties(${layer}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                        ${CMAKE_CURRENT_BINARY_DIR})
        add_test(NAME ${layer} COMMAND ${layer}_tests)
    endif()
endforeach()
add_subdirectory(fuzz)
