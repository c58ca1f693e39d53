# The product plus a study whose runs take and give whatever a test or benchmark asks for.
add_executable(sbstlab-synthetic study.cpp ${PROJECT_SOURCE_DIR}/src/cli/main.cpp)
target_link_libraries(sbstlab-synthetic PRIVATE sbstlab::cli)
sbstlab_hash_sources(sbstlab-synthetic src tests/cli/synthetic)
