# A Debian package for each install component, and one tarball of them all.

set(PULSEGRID_MAINTAINER "The Pulsegrid project <pulsegrid@localhost>" CACHE STRING "Who answers for the packages")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME pulsegrid)
set(CPACK_PACKAGE_CONTACT ${PULSEGRID_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "search for pulsars in binary orbits")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME pulsegrid-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_DEBUGINFO_PACKAGE ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_SEARCH_DESCRIPTION "The search itself, and the wrapper that supervises it.")
set(CPACK_DEBIAN_WORKER_DESCRIPTION "The client that lends this computer's GPUs to a project.")
set(CPACK_DEBIAN_TOOLS_DESCRIPTION "The astronomer's tool, from a telescope's file to a vetted candidate.")
set(CPACK_DEBIAN_SERVER_DESCRIPTION "A project's server, the app bundle, and what a BOINC project needs.")

# The app opens these only on a GPU, so it runs without them.
set(CPACK_DEBIAN_SEARCH_PACKAGE_RECOMMENDS "libclfft2, ocl-icd-libopencl1 | libopencl1")
set(search "pulsegrid-search (= ${PROJECT_VERSION})")
set(users "systemd-standalone-sysusers | systemd")
set(CPACK_DEBIAN_TOOLS_PACKAGE_DEPENDS ${search})
set(CPACK_DEBIAN_WORKER_PACKAGE_DEPENDS "${search}, ${users}, ca-certificates")
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS "${search}, pulsegrid-tools (= ${PROJECT_VERSION}), ${users}")

function(add_service_scripts component user unit_file)
  string(REPLACE "@" "@*" units ${unit_file})
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${component})
  configure_file(debian/postinst.sh ${folder}/postinst @ONLY)
  configure_file(debian/prerm.sh ${folder}/prerm @ONLY)
  string(TOUPPER ${component} name)
  set(CPACK_DEBIAN_${name}_PACKAGE_CONTROL_EXTRA ${folder}/postinst ${folder}/prerm PARENT_SCOPE)
endfunction()
add_service_scripts(worker pulsegrid pulsegrid-client.service)
add_service_scripts(server pulsegrid-server pulsegrid-server@.service)

include(CPack)
