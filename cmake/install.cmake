# The executable finds all else from its own place, so an installed prefix can be moved. The build
# folder has the same shape, made of links.
include(CMakePackageConfigHelpers)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/sbstlab ${PROJECT_BINARY_DIR}/include/sbstlab)
foreach(folder analysis configs examples slurm subjects)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/sbstlab/${folder}
         SYMBOLIC)
endforeach()
# Layers add files of their own there, some of them only when they are built.
install(CODE "file(GLOB entries [[${PROJECT_BINARY_DIR}/share/sbstlab/*]])")
install(CODE [[
    foreach(entry ${entries})
        cmake_path(GET entry FILENAME name)
        file(REAL_PATH ${entry} real)
        set(shared ${CMAKE_INSTALL_PREFIX}/share/sbstlab)
        if(IS_DIRECTORY ${real})
            file(INSTALL ${real}/ DESTINATION ${shared}/${name} USE_SOURCE_PERMISSIONS
                 PATTERN __pycache__ EXCLUDE)
        else()
            file(INSTALL ${real} DESTINATION ${shared} RENAME ${name})
        endif()
    endforeach()]])
install(FILES README.md CHANGELOG.md DESTINATION share/doc/sbstlab)
install(FILES LICENSE DESTINATION share/doc/sbstlab RENAME copyright)
install(DIRECTORY docs DESTINATION share/doc/sbstlab)
install(DIRECTORY examples/runners DESTINATION share/doc/sbstlab/examples)
install(DIRECTORY results/papers DESTINATION share/doc/sbstlab/results)

get_directory_property(layers SUBDIRECTORIES)
foreach(layer ${layers})
    cmake_path(GET layer FILENAME name)
    get_directory_property(targets DIRECTORY ${layer} BUILDSYSTEM_TARGETS)
    foreach(target ${targets})
        get_target_property(type ${target} TYPE)
        if(type STREQUAL EXECUTABLE AND NOT target STREQUAL sbstlab)
            install(TARGETS ${target} RUNTIME DESTINATION bin)
        endif()
    endforeach()
    if(NOT src/${name}/ MATCHES ${SBSTLAB_PRIVATE_HEADERS})
        file(CREATE_LINK ${layer} ${PROJECT_BINARY_DIR}/include/sbstlab/${name} SYMBOLIC)
    endif()
endforeach()
string(REPLACE "^" "/" private ${SBSTLAB_PRIVATE_HEADERS})
string(REGEX REPLACE "/$" "$" private ${private})
install(DIRECTORY src/ DESTINATION include/sbstlab FILES_MATCHING REGEX "\\.h(pp)?$"
        REGEX "${private}|/methods$|/commands$" EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/include/sbstlab/plugin_stamp.hpp DESTINATION include/sbstlab)

# A plugin links to nothing of ours: the executable gives it all that the headers declare.
add_library(sbstlab_plugin INTERFACE)
set_target_properties(sbstlab_plugin PROPERTIES EXPORT_NAME plugin)
target_compile_features(sbstlab_plugin INTERFACE cxx_std_20)
target_include_directories(sbstlab_plugin INTERFACE $<INSTALL_INTERFACE:include/sbstlab>)
target_compile_options(sbstlab_plugin INTERFACE ${SBSTLAB_PLUGIN_OPTIONS}
                       "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include plugin_stamp.hpp>")
target_link_libraries(sbstlab_plugin INTERFACE fmt::fmt TBB::tbb Boost::headers)
install(TARGETS sbstlab sbstlab_plugin EXPORT sbstlabTargets RUNTIME DESTINATION bin)

set(package lib/cmake/sbstlab)
install(EXPORT sbstlabTargets NAMESPACE sbstlab:: DESTINATION ${package})
configure_package_config_file(cmake/sbstlabConfig.cmake.in package/sbstlabConfig.cmake
                              INSTALL_DESTINATION ${package})
write_basic_package_version_file(package/sbstlabConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package})

# `cpack` in the build folder makes a Debian package. The libraries that it needs are worked out;
# the programs that it starts are named here.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
    "Experiments on regression testing and search-based test generation")
# Debian wants a name and an address. The domain .invalid is reserved, and reaches nobody.
set(CPACK_PACKAGE_CONTACT "The sbstlab authors <sbstlab@maintainer.invalid>")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19, gnuplot-nox | gnuplot, openmpi-bin")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "fonts-wqy-microhei, g++, libboost-dev, libfmt-dev, libtbb-dev, make")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, default-jdk-headless, slurm-client")
include(CPack)
