# What `cmake --install` and `cpack` make. docs/install.md lists the result.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/bocage)

# The program.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS bocage)
install(TARGETS bocage_vips DESTINATION lib/bocage)
foreach(package IN LISTS BOCAGE_STATIC_PACKAGES)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${documents}/licenses
          RENAME ${package})
endforeach()
install(FILES ${packaging}/systemd/bocage.service DESTINATION lib/systemd/system)
install(PROGRAMS ${packaging}/systemd/make-service-token DESTINATION libexec/bocage)
install(FILES README.md CHANGELOG.md DESTINATION ${documents})
install(DIRECTORY docs DESTINATION ${documents})
set(man_page ${PROJECT_BINARY_DIR}/bocage.1.gz)
install(CODE "execute_process(
  COMMAND [[${CMAKE_COMMAND}]] [[-DBINARY=$<TARGET_FILE:bocage>]] [[-DOUT=${man_page}]]
          -P [[${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake]]
  COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# Only the Debian package writes outside its prefix.
install(FILES ${packaging}/systemd/bocage.env DESTINATION /etc/default RENAME bocage
        COMPONENT settings EXCLUDE_FROM_ALL)

# The client library, for find_package(Bocage).
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Bocage)
install(TARGETS bocage_client_archive EXPORT BocageTargets)
install(EXPORT BocageTargets NAMESPACE Bocage:: DESTINATION ${package_folder})
write_basic_package_version_file(BocageConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/BocageConfig.cmake ${PROJECT_BINARY_DIR}/BocageConfigVersion.cmake
        DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_BINARY_DIR}/client/include/bocage TYPE INCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/bocage/v1 proto/bocage/v1
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/bocage
        FILES_MATCHING PATTERN *.h PATTERN *.proto)
# So that building the program alone leaves all that an install needs.
add_dependencies(bocage bocage_client_archive)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Bocage project" CACHE STRING "The packages' Maintainer field")
set(CPACK_COMPONENTS_ALL program settings library)
set(CPACK_COMPONENT_PROGRAM_GROUP main)
set(CPACK_COMPONENT_SETTINGS_GROUP main)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# libvips42 and libheif1 bring the decoders. The symbols that we use would allow too old a libheif.
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "libheif1 (>= 1.19), passwd")
set(CPACK_DEBIAN_MAIN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME bocage)
set(CPACK_DEBIAN_MAIN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA conffiles postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA PREPEND ${packaging}/debian/)
set(CPACK_DEBIAN_MAIN_DESCRIPTION
    "It trains on a folder of photos, with no GPU and no pretrained weights. One
program is both a command-line tool and a gRPC service with a web console.")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libbocage-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
# gRPC's CMake package does not load without its compiler plugins.
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
    "libabsl-dev, libfmt-dev, libgrpc++-dev, libprotobuf-dev, libssl-dev, protobuf-compiler-grpc")
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION
    "This package has the C++ client of a Bocage server: a static library, its
headers, its CMake package and the API's .proto files.")
include(CPack)
