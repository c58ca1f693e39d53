sbstlab_layer(search USES sbstlab::core)
