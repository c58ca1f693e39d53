sbstlab_layer(release USES sbstlab::core)
