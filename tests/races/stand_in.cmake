# Every header of oneTBB leads to tbb.hpp, so what that lacks does not compile.
find_path(TBB_HEADERS parallel_for.h PATH_SUFFIXES oneapi/tbb REQUIRED)
file(GLOB headers RELATIVE ${TBB_HEADERS} ${TBB_HEADERS}/*.h)
foreach(header ${headers})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/stand-in/oneapi/tbb/${header}
         CONTENT "#include \"${CMAKE_CURRENT_LIST_DIR}/tbb.hpp\"\n")
endforeach()
include_directories(BEFORE ${PROJECT_BINARY_DIR}/stand-in)

# The code that picks a function's clone would run before the sanitizer has started.
add_compile_options("-Dtarget_clones(...)=hot")
