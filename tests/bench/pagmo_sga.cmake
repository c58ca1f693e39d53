find_library(PAGMO_LIBRARY pagmo REQUIRED)
find_package(Boost REQUIRED CONFIG COMPONENTS serialization)
target_link_libraries(pagmo_sga PRIVATE ${PAGMO_LIBRARY} Boost::serialization ${CMAKE_DL_LIBS})
