sbstlab_layer(optimization REGISTERS USES sbstlab::search)
