sbstlab_layer(report USES sbstlab::core sbstlab::stats)
