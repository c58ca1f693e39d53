sbstlab_layer(regression REGISTERS USES sbstlab::suite sbstlab::search)
# The kernels are plain loops that only -O3 vectorises.
target_compile_options(sbstlab_regression PRIVATE $<$<CONFIG:Release>:-O3>)
add_dependencies(sbstlab_regression sbstlab-solver)
