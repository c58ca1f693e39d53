target_link_libraries(program_rate PRIVATE sbstlab::program)
