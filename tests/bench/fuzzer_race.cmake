target_link_libraries(fuzzer_race PRIVATE sbstlab::generation sbstlab::spec)
add_dependencies(fuzzer_race sbstlab-instrument)
