include(../python/Pytest.cmake)
bocage_pytest(Commands.FitIntoPeoplesWork)
