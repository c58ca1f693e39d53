find_library(PAGMO_LIBRARY pagmo REQUIRED)
find_package(Boost REQUIRED CONFIG COMPONENTS serialization)
target_link_libraries(pagmo_optimize PRIVATE ${PAGMO_LIBRARY} Boost::serialization)
