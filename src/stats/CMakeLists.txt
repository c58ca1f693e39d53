sbstlab_layer(stats USES Boost::headers)
