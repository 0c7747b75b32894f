# For find_package(halprof). Defines the target halprof::halprof.
get_filename_component(_halprof_root "${CMAKE_CURRENT_LIST_DIR}/../.." REALPATH)
set(_halprof_library "${_halprof_root}/build/Release/libhalprof.so")

if(NOT EXISTS "${_halprof_library}")
  set(halprof_FOUND FALSE)
  set(halprof_NOT_FOUND_MESSAGE "${_halprof_library} is not built: run `npm rebuild halprof`")
elseif(NOT TARGET halprof::halprof)
  add_library(halprof::halprof SHARED IMPORTED)
  set_target_properties(halprof::halprof PROPERTIES
    IMPORTED_LOCATION "${_halprof_library}"
    IMPORTED_SONAME libhalprof.so
    INTERFACE_INCLUDE_DIRECTORIES "${_halprof_root}/hal/include")
endif()

unset(_halprof_library)
unset(_halprof_root)
