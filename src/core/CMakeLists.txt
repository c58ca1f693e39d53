find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
sbstlab_layer(core USES fmt::fmt TBB::tbb Boost::headers ${XXHASH_LIBRARY})
target_include_directories(sbstlab_core SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})

# fmt 11 moved join out of format.h. Debian's fmt 9 would not show a missing include.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
    target_compile_options(sbstlab_core PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include fmt/ranges.h>")
endif()
