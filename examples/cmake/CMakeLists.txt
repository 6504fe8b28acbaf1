# From the root of the checkout:
#   cargo build --release -p shc-cli -p shc-capi
#   cmake -G Ninja -S examples/cmake -B target/cmake && ninja -C target/cmake && target/cmake/post_effects
cmake_minimum_required(VERSION 3.21)
project(post_effects C)

set(checkout "${CMAKE_CURRENT_SOURCE_DIR}/../..")
list(APPEND CMAKE_PROGRAM_PATH "${checkout}/target/release")
list(APPEND CMAKE_LIBRARY_PATH "${checkout}/target/release")
list(APPEND CMAKE_INCLUDE_PATH "${checkout}/crates/capi/include")
include("${checkout}/cmake/Shc.cmake")

add_executable(post_effects main.c)
target_link_libraries(post_effects PRIVATE shc::shc)
shc_add_shaders(post_effects
    FORMAT c-header
    SOURCES shaders/blur.wesl shaders/grain.wesl shaders/tonemap.wesl
    OPTIONS -D RADIUS=4 --package package=shaders $<$<CONFIG:Debug>:-g>)
