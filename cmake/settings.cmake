if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Libraries outside the system's folders, such as conda's, are found after installing too.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Most of a file's compile and lint time goes to library headers, so files share them.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile several files at a time")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 8 CACHE STRING "Files compiled together")

# No fused multiply-add: results must be the same on every x86-64 CPU.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # It suspects every function that takes a temporary and returns a reference.
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endif()
if(SBSTLAB_WERROR)
    add_compile_options(-Werror)
endif()
if(SBSTLAB_FUZZ)
    set(SBSTLAB_SANITIZE address,undefined,fuzzer-no-link)
endif()
if(SBSTLAB_SANITIZE STREQUAL thread)
    include(${PROJECT_SOURCE_DIR}/tests/races/stand_in.cmake)
endif()
if(SBSTLAB_SANITIZE)
    add_compile_options(-fsanitize=${SBSTLAB_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${SBSTLAB_SANITIZE})
endif()

# What a plugin is built with, and the headers that it has no use for.
set(SBSTLAB_PLUGIN_OPTIONS -ffp-contract=off -Wno-psabi)
set(SBSTLAB_PRIVATE_HEADERS "^src/(cli|report|runner|spec|store|instrument/tool)/")
