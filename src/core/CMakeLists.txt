find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
sbstlab_layer(core USES fmt::fmt TBB::tbb Boost::headers ${XXHASH_LIBRARY})
target_include_directories(sbstlab_core SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
