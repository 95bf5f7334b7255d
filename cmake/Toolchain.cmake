if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A fused multiply-add rounds once where other targets round twice, and models must not differ.
add_compile_options(-ffp-contract=off)

# Every library that is loaded adds to the start-up of every command.
add_link_options(LINKER:--as-needed)

# Where programs find the libvips module, installed or not. A path for the build alone would end in
# an empty entry, which means the working folder. Unlike RUNPATH, RPATH also holds for what the
# module loads, and for a sanitizer's dlopen.
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/bocage $ORIGIN)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
add_link_options(LINKER:--disable-new-dtags)

# Gives a target the project's include root and warnings.
function(bocage_configure target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(
    ${target} PRIVATE -Wall -Wextra -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual
                      -Wno-missing-field-initializers $<$<BOOL:${BOCAGE_WERROR}>:-Werror>)
  if(BOCAGE_UNITY_BUILD)
    bocage_unite(${target})
  endif()
endfunction()

# bocage_library(NAME [SOURCES ...] PUBLIC ... PRIVATE ...) defines the library bocage_NAME, by
# default from every source file of this folder.
function(bocage_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  if(NOT arg_SOURCES)
    file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS *.cc)
    list(FILTER arg_SOURCES EXCLUDE REGEX "/main\\.cc$")
  endif()
  add_library(bocage_${name} STATIC ${arg_SOURCES})
  bocage_configure(bocage_${name})
  target_link_libraries(bocage_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
