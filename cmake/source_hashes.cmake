# sbstlab_hash_sources(TARGET FOLDER...) compiles the hashes of the files in these folders of the
# checkout into an executable. They are part of every run's id (src/spec/sources.hpp).
if(CMAKE_SCRIPT_MODE_FILE)
    file(STRINGS ${LIST} files)
    set(rows "")
    foreach(file ${files})
        file(SHA256 ${file} hash)
        string(APPEND rows "    {\"${file}\", \"${hash}\"},\n")
    endforeach()
    file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT "#include \"spec/sources.hpp\"

// NOLINTNEXTLINE
static const sbstlab::SourceRegistration hashed_sources{
${rows}};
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
    add_custom_command(
        OUTPUT ${stem}.cpp
        COMMAND ${CMAKE_COMMAND} -DLIST=${stem}.txt -DOUTPUT=${stem}.cpp -P
                ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${files} ${stem}.txt
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        VERBATIM)
    target_sources(${target} PRIVATE ${stem}.cpp)
    set_source_files_properties(${stem}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
