find_package(SQLiteCpp REQUIRED)

add_library(pulsegrid_sqlite STATIC database.cpp)
target_link_libraries(pulsegrid_sqlite PUBLIC pulsegrid_common SQLiteCpp)
