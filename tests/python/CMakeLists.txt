include(Pytest.cmake)
bocage_pytest(Python.Client)
