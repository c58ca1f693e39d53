sbstlab_layer(program USES sbstlab::core sbstlab::release sbstlab::search sbstlab::instrument ${CMAKE_DL_LIBS})
