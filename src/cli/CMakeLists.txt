include(${PROJECT_SOURCE_DIR}/cmake/source_hashes.cmake)

set(studies "")
foreach(layer generation optimization regression)
    if(TARGET sbstlab::${layer})
        list(APPEND studies sbstlab::${layer})
    endif()
endforeach()
sbstlab_layer(cli REGISTERS USES sbstlab::runner sbstlab::report sbstlab::java sbstlab::cycle
              ${studies} Boost::program_options)

add_executable(sbstlab main.cpp)
target_link_libraries(sbstlab PRIVATE sbstlab::cli)
# For plugins.
set_target_properties(sbstlab PROPERTIES ENABLE_EXPORTS ON)
sbstlab_hash_sources(sbstlab src)
foreach(helper sbstlab-instrument sbstlab-sandbox)
    if(TARGET ${helper})
        add_dependencies(sbstlab ${helper})
    endif()
endforeach()
