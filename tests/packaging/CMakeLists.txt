include(../python/Pytest.cmake)
bocage_pytest(Packaging.Install)
