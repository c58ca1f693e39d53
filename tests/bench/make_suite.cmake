target_link_libraries(make_suite PRIVATE sbstlab::suite)
