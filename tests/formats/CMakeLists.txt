# Where the tests find the kept databases.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/formats SYMBOLIC)
