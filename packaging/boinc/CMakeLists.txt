# What an existing BOINC project needs beside the app bundle.

add_executable(pulsegrid-validate validate.cpp)
target_link_libraries(pulsegrid-validate PRIVATE pulsegrid_common)

string(REPLACE "." "" libc_number "${glibc_version}")
configure_file(plan_class_spec.xml . @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/plan_class_spec.xml DESTINATION lib/pulsegrid/boinc COMPONENT server)
install(DIRECTORY templates DESTINATION lib/pulsegrid/boinc COMPONENT server)
install(PROGRAMS assimilate.sh DESTINATION lib/pulsegrid/boinc RENAME pulsegrid-assimilate COMPONENT server)
