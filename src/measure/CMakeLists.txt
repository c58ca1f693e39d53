file(READ harness.c harness_main)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS harness.c)
file(CONFIGURE OUTPUT harness_main.cpp @ONLY CONTENT [[
#include "measure/harness.hpp"
const char* const sbstlab::measure::harness_main = R"C(@harness_main@)C";
]])

sbstlab_layer(measure USES sbstlab::program sbstlab::suite)
target_sources(sbstlab_measure PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/harness_main.cpp)
