sbstlab_layer(report USES sbstlab::core)
