find_package(pugixml REQUIRED)

add_library(pulsegrid_protocol STATIC
  account.cpp
  master_page.cpp
  names.cpp
  scheduler.cpp
  upload.cpp
  url.cpp
  xml.cpp)
target_link_libraries(pulsegrid_protocol PUBLIC pulsegrid_common pugixml::pugixml)
