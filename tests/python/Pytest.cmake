# Debian's packages belong to Debian's Python, which need not be the first on the PATH.
find_program(BOCAGE_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python with pytest and grpcio")

# Makes one test of the pytest files in the current folder.
function(bocage_pytest name)
  add_test(NAME ${name} COMMAND ${BOCAGE_PYTHON} -B -m pytest -q -rs -p no:cacheprovider
                                ${CMAKE_CURRENT_SOURCE_DIR})
  set(modules client/python tests/python tests/docs)
  list(TRANSFORM modules PREPEND ${PROJECT_SOURCE_DIR}/)
  list(JOIN modules ":" path)
  set(environment PYTHONPATH=${path} TESTED_BINARY=$<TARGET_FILE:bocage>
                  TESTED_CMAKE=${CMAKE_COMMAND})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}" ${ARGN})
endfunction()
