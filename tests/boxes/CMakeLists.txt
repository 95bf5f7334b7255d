include(../python/Pytest.cmake)

# Debian 12 has no pycocotools.
set(peers ${CMAKE_CURRENT_BINARY_DIR}/peers)
add_test(NAME Boxes.HavePycocotools
         COMMAND sh -c [[test -d "$1/pycocotools" ||
                         "$0" -m pip install --quiet --no-deps --target "$1" pycocotools==2.0.11]]
                 ${BOCAGE_PYTHON} ${peers})
set_tests_properties(Boxes.HavePycocotools PROPERTIES FIXTURES_SETUP pycocotools)
bocage_pytest(Boxes.AreReadScoredAndWritten FIXTURES_REQUIRED pycocotools ENVIRONMENT_MODIFICATION
              PYTHONPATH=path_list_append:${peers})
