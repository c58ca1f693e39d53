sbstlab_layer(search USES sbstlab::core Boost::headers)
# Only with these are plain loops vectorised. Neither changes a result.
target_compile_options(sbstlab_search PRIVATE $<$<CONFIG:Release>:-O3> -fno-trapping-math)
# Functions on Lanes are always inlined, so the way that they would be passed does not matter.
target_compile_options(sbstlab_search PUBLIC -Wno-psabi)
