# CBC is a program of its own: it is not thread-safe, cannot be interrupted, and brings LAPACK,
# whose loading would slow the start of every command.
find_package(PkgConfig REQUIRED)
# conda-forge lists the others as private to cbc.
pkg_check_modules(cbc REQUIRED IMPORTED_TARGET cbc osi-clp clp osi coinutils)
add_executable(sbstlab-solver main.cpp)
target_link_libraries(sbstlab-solver PRIVATE PkgConfig::cbc)
