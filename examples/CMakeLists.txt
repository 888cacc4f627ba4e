# Builds the examples against an installed gnomon:
#     cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.13)
project(gnomon_examples C)
enable_testing()

find_package(gnomon 0.1 REQUIRED)
set(GNOMON_TARGET gnomon::gnomon CACHE STRING "gnomon::gnomon, which is shared, or gnomon::static")

add_executable(render render.c)
target_link_libraries(render PRIVATE ${GNOMON_TARGET})
add_test(NAME render COMMAND render)

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(cmocka IMPORTED_TARGET cmocka)
endif()
if(cmocka_FOUND)
  add_executable(mask_test mask_test.c)
  target_link_libraries(mask_test PRIVATE ${GNOMON_TARGET} PkgConfig::cmocka m)
  add_test(NAME mask_test COMMAND mask_test)
endif()
