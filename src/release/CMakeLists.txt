find_package(LibArchive REQUIRED)
sbstlab_layer(release USES sbstlab::core)
target_link_libraries(sbstlab_release PRIVATE LibArchive::LibArchive)
