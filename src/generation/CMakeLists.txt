sbstlab_layer(generation REGISTERS USES sbstlab::program)
# The fitness loops are written to be vectorised.
target_compile_options(sbstlab_generation PRIVATE $<$<CONFIG:Release>:-O3>)
