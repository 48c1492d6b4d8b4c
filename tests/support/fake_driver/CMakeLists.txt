add_library(fake_driver_setup OBJECT setup.cpp)
target_include_directories(fake_driver_setup PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fake_driver_setup PRIVATE nlohmann_json::nlohmann_json)

add_library(fake_driver MODULE commands.cpp injector.cpp platform.cpp)
target_link_libraries(fake_driver PRIVATE fake_driver_setup Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(fake_driver fake_driver_setup PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_compile_options(fake_driver_setup PRIVATE -O0)
target_compile_options(fake_driver PRIVATE -O0)
# Like a real driver's, its private functions have no names, and two copies in a process share nothing.
target_compile_options(fake_driver PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
target_link_options(fake_driver PRIVATE -s LINKER:-Bsymbolic)
# Nor has it a sanitizer, so any process can load it.
target_compile_options(fake_driver_setup PRIVATE -fno-sanitize=all)
target_compile_options(fake_driver PRIVATE -fno-sanitize=all)
target_link_options(fake_driver PRIVATE -fno-sanitize=all)

# What a test links to use the driver.
add_library(pulsegrid_fake_drivers STATIC fake_drivers.cpp)
target_link_libraries(pulsegrid_fake_drivers PUBLIC pulsegrid_test_support fake_driver_setup)
target_compile_definitions(pulsegrid_fake_drivers PRIVATE
  PULSEGRID_FAKE_DRIVER="$<TARGET_FILE:fake_driver>" PULSEGRID_POCL_CACHE="${PROJECT_BINARY_DIR}/tests/cache/pocl")
add_dependencies(pulsegrid_fake_drivers fake_driver)
