# Debian's CMake package of edlib names a file that it lacks.
find_library(EDLIB_LIBRARY edlib REQUIRED)
find_path(EDLIB_INCLUDE_DIR edlib.h REQUIRED)
sbstlab_layer(regression REGISTERS USES sbstlab::suite sbstlab::search)
target_link_libraries(sbstlab_regression PRIVATE ${EDLIB_LIBRARY})
target_include_directories(sbstlab_regression SYSTEM PRIVATE ${EDLIB_INCLUDE_DIR})
# The kernels are plain loops that only -O3 vectorises.
target_compile_options(sbstlab_regression PRIVATE $<$<CONFIG:Release>:-O3>)
add_dependencies(sbstlab_regression sbstlab-solver)
