# For the tests that are not in C++.
add_executable(bocage_make_backbone make_backbone.cc ../fixtures/tiny_backbone.cc)
bocage_configure(bocage_make_backbone)
target_link_libraries(bocage_make_backbone PRIVATE bocage_core bocage_records)
