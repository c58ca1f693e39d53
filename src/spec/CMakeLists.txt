find_package(yaml-cpp REQUIRED)
# The target has a namespace from version 0.8 on.
sbstlab_layer(spec USES sbstlab::core
              $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
