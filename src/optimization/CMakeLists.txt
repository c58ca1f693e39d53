sbstlab_layer(optimization REGISTERS USES sbstlab::search)
# Nothing here reads errno, and with it square roots could not be vectorised.
target_compile_options(sbstlab_optimization PRIVATE -fno-math-errno)
