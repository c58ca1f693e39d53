target_link_libraries(scheduler_simulation PRIVATE sbstlab::runner)
