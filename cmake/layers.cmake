# sbstlab_layer(NAME [REGISTERS] USES target...) makes the current folder the library
# sbstlab::NAME. REGISTERS keeps files that nothing refers to, such as self-registering methods.
function(sbstlab_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer REGISTERS "" USES)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
    add_library(sbstlab_${name} STATIC ${sources})
    target_include_directories(sbstlab_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(sbstlab_${name} PUBLIC ${layer_USES})
    if(layer_REGISTERS)
        add_library(sbstlab_${name}_whole INTERFACE)
        target_link_libraries(sbstlab_${name}_whole
                              INTERFACE $<LINK_LIBRARY:WHOLE_ARCHIVE,sbstlab_${name}>)
        add_library(sbstlab::${name} ALIAS sbstlab_${name}_whole)
    else()
        add_library(sbstlab::${name} ALIAS sbstlab_${name})
    endif()
endfunction()
