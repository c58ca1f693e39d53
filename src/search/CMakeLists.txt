sbstlab_layer(search USES sbstlab::core)
# Functions on Lanes are always inlined, so the way that they would be passed does not matter.
target_compile_options(sbstlab_search PUBLIC -Wno-psabi)
