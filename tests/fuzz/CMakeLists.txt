add_library(parsers STATIC parsers.cpp engine_parsers.cpp subject_parsers.cpp suite_parsers.cpp)
target_link_libraries(parsers PUBLIC sbstlab::runner sbstlab::report sbstlab::java
                                     sbstlab::generation sbstlab::regression)
target_compile_definitions(parsers PRIVATE SBSTLAB_SOURCE="${PROJECT_SOURCE_DIR}")
target_compile_options(parsers PUBLIC -O0)

if(SBSTLAB_FUZZ)
    add_executable(sbstlab-fuzz fuzzer.cpp)
    target_link_libraries(sbstlab-fuzz PRIVATE parsers -fsanitize=fuzzer)
    # Only their declarations of parameters are reached.
    foreach(layer search generation regression stats)
        target_compile_options(sbstlab_${layer} PRIVATE -fno-sanitize=fuzzer-no-link,undefined)
    endforeach()
else()
    add_executable(damage_tests damage_test.cpp)
    target_link_libraries(damage_tests PRIVATE parsers GTest::gtest_main)
    set_target_properties(damage_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                  ${PROJECT_BINARY_DIR}/tests)
    add_test(NAME damage COMMAND damage_tests)
endif()
