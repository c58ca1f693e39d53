find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
sbstlab_layer(suite USES sbstlab::core)
target_link_libraries(sbstlab_suite PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml
                                            SQLite::SQLite3 ZLIB::ZLIB)
