find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
# The target has a namespace from version 0.8 on.
sbstlab_layer(spec USES sbstlab::core
              $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
target_link_libraries(sbstlab_spec PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# How a plugin that a spec names as C++ is built. The libraries' headers are where they were found.
set(flags -std=c++20 -O2 -DNDEBUG -shared -fPIC -fvisibility=hidden ${SBSTLAB_PLUGIN_OPTIONS})
foreach(library fmt::fmt TBB::tbb Boost::headers)
    get_target_property(folders ${library} INTERFACE_INCLUDE_DIRECTORIES)
    list(TRANSFORM folders PREPEND -idirafter)
    list(APPEND flags ${folders})
endforeach()
list(REMOVE_DUPLICATES flags)
list(JOIN flags | flags)
target_compile_definitions(sbstlab_spec PRIVATE SBSTLAB_CXX="${CMAKE_CXX_COMPILER}"
                                                SBSTLAB_PLUGIN_FLAGS="${flags}")
