find_package(nlohmann_json REQUIRED)

# Built subjects are cached under a digest that covers the code that builds them.
file(GLOB_RECURSE digested CONFIGURE_DEPENDS *.cpp *.hpp ../probe/*.c ../probe/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${digested})
set(digest ${SBSTLAB_LLVM_VERSION})
foreach(source ${digested})
    file(SHA256 ${source} hash)
    string(SHA256 digest ${digest}${hash})
endforeach()
file(CONFIGURE OUTPUT digest.cpp CONTENT [[
#include "instrument/description.hpp"
const char* const sbstlab::instrumenter_digest = "${digest}";
]])
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/digest.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# What the instrumenter and its callers exchange. Only the tool itself links Clang.
add_library(sbstlab_instrument STATIC description.cpp ${CMAKE_CURRENT_BINARY_DIR}/digest.cpp)
add_library(sbstlab::instrument ALIAS sbstlab_instrument)
target_link_libraries(sbstlab_instrument PUBLIC sbstlab::core PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(sbstlab_instrument PUBLIC SBSTLAB_CLANG="${SBSTLAB_CLANG}")

file(GLOB tool_sources CONFIGURE_DEPENDS tool/*.cpp)
add_executable(sbstlab-instrument ${tool_sources} description.cpp)
target_link_libraries(sbstlab-instrument PRIVATE sbstlab_runtime)
set_target_properties(sbstlab-instrument PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(sbstlab-instrument PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(sbstlab-instrument SYSTEM PRIVATE ${SBSTLAB_LLVM_INCLUDES})
target_compile_definitions(sbstlab-instrument PRIVATE SBSTLAB_CLANG="${SBSTLAB_CLANG}")
target_link_libraries(sbstlab-instrument PRIVATE clang-cpp LLVM nlohmann_json::nlohmann_json
                                                 ${CMAKE_DL_LIBS})
# Its time goes to Clang's libraries, whose inline code cannot be sanitized apart from the rest.
target_compile_options(sbstlab-instrument PRIVATE -O0 -fno-sanitize=all)
target_link_options(sbstlab-instrument PRIVATE -fno-sanitize=all)
