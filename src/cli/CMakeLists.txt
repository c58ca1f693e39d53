include(${PROJECT_SOURCE_DIR}/cmake/source_hashes.cmake)

sbstlab_layer(cli REGISTERS USES sbstlab::runner sbstlab::report sbstlab::java sbstlab::cycle
              sbstlab::generation sbstlab::optimization sbstlab::regression Boost::program_options)

add_executable(sbstlab main.cpp)
target_link_libraries(sbstlab PRIVATE sbstlab::cli)
# For plugins.
set_target_properties(sbstlab PROPERTIES ENABLE_EXPORTS ON)
sbstlab_hash_sources(sbstlab src)
add_dependencies(sbstlab sbstlab-instrument sbstlab-sandbox)
