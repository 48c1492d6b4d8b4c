option(PULSEGRID_BUNDLE "Make the app bundle for BOINC clients, which needs Debian or Ubuntu" ON)

# The bundle runs on hosts whose C library is as new as the build's.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE glibc_version)
string(REGEX MATCH "[0-9.]+" glibc_version "${glibc_version}")

if(PULSEGRID_BUNDLE)
  add_subdirectory(bundle)
endif()
add_subdirectory(boinc)

# install_programs(COMPONENT TARGET...): each with the manual page and the completion that it prints itself.
function(install_programs component)
  install(TARGETS ${ARGN} DESTINATION bin COMPONENT ${component})
  foreach(program ${ARGN})
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${program})
    add_custom_command(
      OUTPUT ${stem}.1.gz ${stem}.bash
      COMMAND ${program} --manual-page > ${stem}.1
      COMMAND gzip --force --best --no-name ${stem}.1
      COMMAND ${program} --bash-completion > ${stem}.bash
      DEPENDS ${program})
    add_custom_target(${program}_manual ALL DEPENDS ${stem}.1.gz)
    install(FILES ${stem}.1.gz DESTINATION share/man/man1 COMPONENT ${component})
    install(FILES ${stem}.bash DESTINATION share/bash-completion/completions RENAME ${program} COMPONENT ${component})
  endforeach()
  install(FILES debian/copyright DESTINATION share/doc/pulsegrid-${component} COMPONENT ${component})
endfunction()

install_programs(search pulsegrid-app pulsegrid-wrapper)
install_programs(worker pulsegrid-client)
install_programs(tools pulsegrid)
install_programs(server pulsegrid-server pulsegrid-validate)

install(FILES ../CHANGELOG.md ../README.md ../LICENSE DESTINATION share/doc/pulsegrid COMPONENT search)
install(DIRECTORY ../docs DESTINATION share/doc/pulsegrid COMPONENT search)
install(FILES systemd/pulsegrid-client.service DESTINATION lib/systemd/system COMPONENT worker)
install(FILES systemd/pulsegrid-server@.service DESTINATION lib/systemd/system COMPONENT server)
install(FILES systemd/pulsegrid.conf DESTINATION lib/sysusers.d COMPONENT worker)
install(FILES systemd/pulsegrid-server.conf DESTINATION lib/sysusers.d COMPONENT server)

include(debian/packages.cmake)
