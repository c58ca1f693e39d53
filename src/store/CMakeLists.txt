find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(nlohmann_json REQUIRED)
sbstlab_layer(store USES sbstlab::spec HDF5::HDF5 nlohmann_json::nlohmann_json)
set_source_files_properties(stored_plan.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
