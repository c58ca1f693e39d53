include(${PROJECT_SOURCE_DIR}/cmake/source_hashes.cmake)

set(studies "")
foreach(layer generation optimization regression)
    if(TARGET sbstlab::${layer})
        list(APPEND studies sbstlab::${layer})
    endif()
endforeach()
sbstlab_layer(cli REGISTERS USES sbstlab::runner sbstlab::report ${studies} Boost::program_options)

add_executable(sbstlab main.cpp)
target_link_libraries(sbstlab PRIVATE sbstlab::cli)
sbstlab_hash_sources(sbstlab src)
foreach(helper sbstlab-instrument sbstlab-sandbox)
    if(TARGET ${helper})
        add_dependencies(sbstlab ${helper})
    endif()
endforeach()

# The build folder has the shape of an install prefix, so that one rule finds these in both.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/sbstlab)
foreach(folder subjects slurm)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/sbstlab/${folder}
         SYMBOLIC)
endforeach()
