include(../python/Pytest.cmake)
# CTest then lists it as skipped, if all else passed, where grpcurl is missing.
bocage_pytest(Docs.Examples SKIP_REGULAR_EXPRESSION "\n[0-9]+ passed, [0-9]+ skipped in ")
