if(NOT BOCAGE_BUILD_BENCHMARKS)
  return()
endif()

include(../python/Pytest.cmake)
bocage_pytest(Bench.Tables ENVIRONMENT_MODIFICATION
              PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/bench)
