sbstlab_layer(cycle USES sbstlab::measure sbstlab::generation sbstlab::regression)
