target_link_libraries(message_cost PRIVATE sbstlab::runner)
