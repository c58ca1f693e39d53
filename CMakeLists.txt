cmake_minimum_required(VERSION 3.25)
project(sbstlab VERSION 0.1.0 LANGUAGES C CXX)

option(SBSTLAB_TESTS "Build the tests" OFF)
option(SBSTLAB_BENCH "Build the benchmarks and their peers" OFF)
option(SBSTLAB_WERROR "Treat warnings as errors" OFF)
option(SBSTLAB_FUZZ "Build for libFuzzer, with Clang; see .ci/fuzz" OFF)
set(SBSTLAB_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/settings.cmake)
include(cmake/layers.cmake)

find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(Boost REQUIRED CONFIG COMPONENTS program_options)

# Lowest layer first.
foreach(layer core release spec store stats report runner search optimization probe instrument
              program generation suite solver regression java measure cycle cli)
    add_subdirectory(src/${layer})
endforeach()
include(cmake/install.cmake)

if(SBSTLAB_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(SBSTLAB_TESTS OR SBSTLAB_BENCH)
    add_subdirectory(tests/cli/synthetic)
endif()
if(SBSTLAB_BENCH)
    add_subdirectory(tests/bench)
endif()
