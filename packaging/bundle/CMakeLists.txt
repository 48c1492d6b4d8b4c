# The wrapper and the app as BOINC clients download them.

find_file(CLFFT_LIBRARY libclFFT.so.2 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} REQUIRED)

foreach(program pulsegrid-app pulsegrid-wrapper)
  add_executable(bundled_${program} $<TARGET_OBJECTS:${program}>)
  get_target_property(libraries ${program} LINK_LIBRARIES)
  target_link_libraries(bundled_${program} PRIVATE ${libraries})
  target_link_options(bundled_${program} PRIVATE LINKER:--gc-sections)
  set_target_properties(bundled_${program} PROPERTIES
    LINKER_LANGUAGE CXX
    CXX_LINKER_LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/link_archives.sh
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/bundle.tar.gz ${PROJECT_BINARY_DIR}/app_info.xml
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make_bundle.sh ${PROJECT_BINARY_DIR} ${PROJECT_VERSION} ${glibc_version}
          $<TARGET_FILE:bundled_pulsegrid-wrapper> $<TARGET_FILE:bundled_pulsegrid-app> ${CLFFT_LIBRARY}
  COMMAND tar --create --gzip --owner=0 --group=0 --file bundle.tar.gz bundle
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
  DEPENDS bundled_pulsegrid-app bundled_pulsegrid-wrapper make_bundle.sh split_symbols.sh
  VERBATIM)
add_custom_target(app_bundle ALL DEPENDS ${PROJECT_BINARY_DIR}/bundle.tar.gz)

install(FILES ${PROJECT_BINARY_DIR}/bundle.tar.gz DESTINATION lib/pulsegrid COMPONENT server)
install(FILES ${PROJECT_BINARY_DIR}/app_info.xml DESTINATION lib/pulsegrid/boinc COMPONENT server)
