# sbstlab_hash_sources(TARGET FOLDER...) compiles the hashes of the files in these folders of the
# checkout into an executable. They are part of every run's id (src/spec/sources.hpp).
# Those of the installed headers make up the interface, with which every plugin is stamped.
if(CMAKE_SCRIPT_MODE_FILE)
    file(STRINGS ${LIST} files)
    set(rows "")
    set(headers "")
    foreach(file ${files})
        file(SHA256 ${file} hash)
        string(APPEND rows "    {\"${file}\", \"${hash}\"},\n")
        if(file MATCHES "^src/.*\\.h(pp)?$" AND NOT file MATCHES ${PRIVATE})
            string(SHA256 headers ${headers}${hash})
        endif()
    endforeach()
    string(SUBSTRING ${headers} 0 12 headers)
    set(interface "${VERSION} (${headers})")
    if(STAMP)
        file(CONFIGURE OUTPUT ${STAMP} @ONLY CONTENT "#pragma once

[[gnu::used, gnu::retain]] static const char sbstlab_plugin_stamp[] =
    \"sbstlab plugin for ${interface}\";
")
    endif()
    file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT "#include \"spec/sources.hpp\"

// NOLINTNEXTLINE
static const sbstlab::SourceRegistration hashed_sources(\"${interface}\", {
${rows}});
")
    return()
endif()

function(sbstlab_hash_sources target)
    set(files "")
    foreach(folder ${ARGN})
        foreach(extension c h cpp hpp inc)
            file(GLOB_RECURSE found RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
                 ${PROJECT_SOURCE_DIR}/${folder}/[!.]*.${extension})
            list(APPEND files ${found})
        endforeach()
    endforeach()
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${target}_sources)
    list(JOIN files "\n" lines)
    file(CONFIGURE OUTPUT ${stem}.txt CONTENT "${lines}\n")
    list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/)
    set(stamp "")
    if(target STREQUAL sbstlab)
        set(stamp ${PROJECT_BINARY_DIR}/include/sbstlab/plugin_stamp.hpp)
    endif()
    add_custom_command(
        OUTPUT ${stem}.cpp ${stamp}
        COMMAND ${CMAKE_COMMAND} -DLIST=${stem}.txt -DOUTPUT=${stem}.cpp -DSTAMP=${stamp}
                -DVERSION=${PROJECT_VERSION} "-DPRIVATE=${SBSTLAB_PRIVATE_HEADERS}" -P
                ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${files} ${stem}.txt ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        VERBATIM)
    target_sources(${target} PRIVATE ${stem}.cpp)
    set_source_files_properties(${stem}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
