find_package(Clang REQUIRED CONFIG HINTS /usr/lib/llvm-19 GLOBAL)
if(NOT LLVM_VERSION_MAJOR EQUAL 19)
    message(FATAL_ERROR "Found Clang ${LLVM_VERSION}; set Clang_DIR to that of Clang 19")
endif()
find_program(SBSTLAB_CLANG NAMES clang-19 clang HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
set(SBSTLAB_LLVM_VERSION ${LLVM_VERSION} PARENT_SCOPE)
set(SBSTLAB_LLVM_INCLUDES ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS} PARENT_SCOPE)

# The runtime is bitcode, so that its probes and checks are inlined into each subject.
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS *.c *.h)
add_custom_command(
    OUTPUT runtime.bc
    COMMAND ${SBSTLAB_CLANG} -std=gnu17 -O2 -fPIC -fno-strict-aliasing -Wall -Werror
            -U_FORTIFY_SOURCE -fno-stack-protector -I${PROJECT_SOURCE_DIR}/src -c -emit-llvm
            ${CMAKE_CURRENT_SOURCE_DIR}/runtime.c -o runtime.bc
    DEPENDS ${runtime_sources}
    VERBATIM)
# That of whole programs is an object file, of which a program keeps what it uses. Exported by
# -rdynamic, all would count as used.
add_custom_command(
    OUTPUT server.bin
    COMMAND ${SBSTLAB_CLANG} -std=gnu17 -O2 -fno-pic -fno-strict-aliasing -Wall -Werror
            -D_GNU_SOURCE= -Wno-undefined-internal -Wno-unused-function -U_FORTIFY_SOURCE -fno-stack-protector
            -ffunction-sections -fvisibility=hidden -I${PROJECT_SOURCE_DIR}/src -c
            ${CMAKE_CURRENT_SOURCE_DIR}/server/server.c -o server.bin
    DEPENDS ${runtime_sources}
    VERBATIM)
add_custom_command(
    OUTPUT runtime.o
    COMMAND ${CMAKE_LINKER} -m elf_x86_64 -r -b binary -z noexecstack runtime.bc server.bin -o runtime.o
    DEPENDS runtime.bc server.bin
    VERBATIM)
add_library(sbstlab_runtime STATIC runtime.o)
set_target_properties(sbstlab_runtime PROPERTIES LINKER_LANGUAGE C)

find_library(SECCOMP_LIBRARY seccomp REQUIRED)
find_path(SECCOMP_INCLUDE_DIR seccomp.h REQUIRED)
add_executable(sbstlab-sandbox sandbox.c)
target_include_directories(sbstlab-sandbox PRIVATE ${PROJECT_SOURCE_DIR}/src ${SECCOMP_INCLUDE_DIR})
target_link_libraries(sbstlab-sandbox PRIVATE ${SECCOMP_LIBRARY} ${CMAKE_DL_LIBS})
# A sanitizer's own system calls would not pass the filter.
target_compile_options(sbstlab-sandbox PRIVATE -fno-sanitize=all)
target_link_options(sbstlab-sandbox PRIVATE -fno-sanitize=all)
