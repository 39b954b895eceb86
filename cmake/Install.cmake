include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ticklet)

# The installed command finds a shared library wherever the tree is moved.
if(TICKLET_SHARED AND top_level AND NOT DEFINED CMAKE_INSTALL_RPATH)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  if(APPLE)
    set(CMAKE_INSTALL_RPATH @loader_path/${bin_to_lib})
  else()
    set(CMAKE_INSTALL_RPATH $ORIGIN/${bin_to_lib})
  endif()
endif()

install(TARGETS ticklet EXPORT ticklet)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ticklet TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/tools/ticklet-gdb.py
        DESTINATION ${CMAKE_INSTALL_DATADIR}/ticklet)
install(EXPORT ticklet NAMESPACE ticklet:: FILE ticklet-targets.cmake DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_LIST_DIR}/ticklet-config.cmake
              ${CMAKE_CURRENT_LIST_DIR}/AddScript.cmake DESTINATION ${package_dir})

# Later releases keep every program working, so any newer version will do.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/ticklet-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ticklet-config-version.cmake DESTINATION ${package_dir})

# Paths are relative to the .pc file, so that `cmake --install --prefix` and moving the tree work.
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${pc_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN public_flags " " pc_flags)
list(JOIN port_libraries " " pc_libraries)
configure_file(${CMAKE_CURRENT_LIST_DIR}/ticklet.pc.in ${PROJECT_BINARY_DIR}/ticklet.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ticklet.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# A game that takes Ticklet in has packages of its own to describe.
if(top_level)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Ticklet authors")
  set(CPACK_PACKAGE_DESCRIPTION
      "Tasks, timers, entities and scripts for games in C, on one exact clock.
This package has the library, its headers and the ticklet command.")
  set(CPACK_DEBIAN_PACKAGE_NAME libticklet-dev)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6-dev)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
