# Builds shc with Cargo, for FetchContent or add_subdirectory, or to install it. See docs/c-api.md.
cmake_minimum_required(VERSION 3.21)
file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(shc VERSION ${version} LANGUAGES C)

find_program(SHC_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(SHC_CARGO_PROFILE release CACHE STRING "Cargo's profile for shc, whatever the project's own build type")
set(SHC_CARGO_TARGET "" CACHE STRING "When cross-compiling, Rust's target triple for the C library")
set(SHC_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds shc")
option(SHC_INSTALL "Install shc's compiler, library and package files" ${PROJECT_IS_TOP_LEVEL})

string(REGEX REPLACE "^dev$" debug profile_folder "${SHC_CARGO_PROFILE}")
set(compiler_name shc)
if(CMAKE_HOST_WIN32)
    set(compiler_name shc.exe)
endif()
set(library_name "${CMAKE_STATIC_LIBRARY_PREFIX}shc_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(SHC_EXECUTABLE "${SHC_CARGO_TARGET_DIR}/${profile_folder}/${compiler_name}")
cmake_path(APPEND SHC_CARGO_TARGET_DIR ${SHC_CARGO_TARGET} "${profile_folder}" "${library_name}" OUTPUT_VARIABLE SHC_LIBRARY)
set(SHC_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/crates/capi/include")

# The compiler runs on the host. Without cross-compiling, one call builds both and shares the work.
set(cargo "${SHC_CARGO}" build --locked --profile "${SHC_CARGO_PROFILE}" --target-dir "${SHC_CARGO_TARGET_DIR}")
set(then_library -p shc-capi)
if(SHC_CARGO_TARGET)
    set(then_library COMMAND ${cargo} -p shc-capi --target "${SHC_CARGO_TARGET}")
endif()
add_custom_target(shc_cargo ALL
    COMMAND ${cargo} -p shc-cli ${then_library}
    BYPRODUCTS "${SHC_EXECUTABLE}" "${SHC_LIBRARY}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMENT "Building shc with Cargo"
    USES_TERMINAL VERBATIM)

include(cmake/Shc.cmake)
add_dependencies(shc::compiler shc_cargo)
add_dependencies(shc::shc shc_cargo)

if(SHC_INSTALL)
    include(CMakePackageConfigHelpers)
    include(GNUInstallDirs)
    set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/shc")
    configure_package_config_file(cmake/shcConfig.cmake.in shcConfig.cmake INSTALL_DESTINATION "${package_folder}"
        PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
    write_basic_package_version_file(shcConfigVersion.cmake COMPATIBILITY SameMajorVersion)

    # The pkg-config file finds the rest from its own folder, so that an install can move.
    foreach(folder BINDIR LIBDIR INCLUDEDIR)
        file(RELATIVE_PATH to_${folder} "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_${folder}}")
    endforeach()
    get_target_property(system_libraries shc::shc INTERFACE_LINK_LIBRARIES)
    list(JOIN system_libraries " -l" system_libraries)
    configure_file(cmake/shc.pc.in shc.pc @ONLY)

    install(PROGRAMS "${SHC_EXECUTABLE}" TYPE BIN)
    install(FILES "${SHC_LIBRARY}" TYPE LIB)
    install(FILES "${SHC_INCLUDE_DIR}/shc.h" TYPE INCLUDE)
    install(FILES cmake/Shc.cmake "${PROJECT_BINARY_DIR}/shcConfig.cmake" "${PROJECT_BINARY_DIR}/shcConfigVersion.cmake"
        DESTINATION "${package_folder}")
    install(FILES "${PROJECT_BINARY_DIR}/shc.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()
