# Compiles WGSL and WESL shaders as part of a CMake build (3.21 or later).
#
#   shc_add_shaders(<target> SOURCES <file>... [FORMAT spv|c-header|wgsl] [OUTPUT_DIRECTORY <dir>]
#                   [RELATIVE_TO <dir>] [SUFFIX <text>] [OPTIONS <flag>...])
#
# Each shader becomes <dir>/<name><suffix>.spv, .h or .wgsl before <target> is built, and again whenever it or a file
# that it imports changes. <dir> defaults to <target>_shaders in the current binary folder; for headers it joins the
# target's include path. With RELATIVE_TO, <name> keeps the shader's folders under that one. OPTIONS go to `shc build`,
# which runs in the current source folder. Call the function in the folder that defines the target.
#
# SHC_EXECUTABLE names the compiler, shc::compiler, if it is not on PATH. If the C library is found, or SHC_LIBRARY
# and SHC_INCLUDE_DIR name it, there is also a target to link with: shc::shc.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21)

find_program(SHC_EXECUTABLE shc REQUIRED)
find_library(SHC_LIBRARY shc_c)
find_path(SHC_INCLUDE_DIR shc.h)

add_executable(shc::compiler IMPORTED GLOBAL)
set_target_properties(shc::compiler PROPERTIES IMPORTED_LOCATION "${SHC_EXECUTABLE}")

if(SHC_LIBRARY AND SHC_INCLUDE_DIR)
    add_library(shc::shc UNKNOWN IMPORTED GLOBAL)
    set_target_properties(shc::shc PROPERTIES IMPORTED_LOCATION "${SHC_LIBRARY}")
    target_include_directories(shc::shc INTERFACE "${SHC_INCLUDE_DIR}")
    # What Rust's standard library needs when it is linked statically.
    if(WIN32)
        target_link_libraries(shc::shc INTERFACE ntdll userenv ws2_32)
    else()
        target_link_libraries(shc::shc INTERFACE m pthread ${CMAKE_DL_LIBS})
    endif()
endif()

# Stops if another of the target's shaders already has this file or symbol.
function(_shc_claim target source claim)
    get_property(claims TARGET ${target} PROPERTY SHC_CLAIMS)
    if(claim IN_LIST claims)
        message(FATAL_ERROR "shc_add_shaders(${target}): ${source} and an earlier shader both give ${claim}. "
                            "RELATIVE_TO keeps folders apart, and SUFFIX permutations.")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY SHC_CLAIMS "${claim}")
endfunction()

# The symbol that shc itself gives to a header of this name: `_` for ASCII punctuation, and the code point of any other
# character. CMake's strings are bytes, so this decodes UTF-8.
function(_shc_symbol name result)
    string(HEX "${name}" hex)
    string(REGEX MATCHALL "[0-7].|[c-f].([89ab].)+" characters "${hex}")
    set(symbol "")
    foreach(character IN LISTS characters)
        string(REGEX MATCHALL ".." bytes "${character}")
        list(LENGTH bytes length)
        list(POP_FRONT bytes first)
        if(length EQUAL 1)
            math(EXPR code "0x${first}")
            string(ASCII ${code} spelling)
            string(REGEX REPLACE "[^A-Za-z0-9]" _ spelling "${spelling}")
        else()
            math(EXPR code "0x${first} & (0x7f >> ${length})")
            foreach(byte IN LISTS bytes)
                math(EXPR code "(${code} << 6) | (0x${byte} & 0x3f)" OUTPUT_FORMAT HEXADECIMAL)
            endforeach()
            string(REPLACE 0x 00 digits "${code}")
            string(REGEX REPLACE "^0*(....+)$" "u\\1" spelling "${digits}")
        endif()
        string(APPEND symbol "${spelling}")
    endforeach()
    if(symbol MATCHES "^[0-9]")
        string(PREPEND symbol spv_)
    endif()
    set(${result} "${symbol}_spv" PARENT_SCOPE)
endfunction()

function(shc_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FORMAT;OUTPUT_DIRECTORY;RELATIVE_TO;SUFFIX" "SOURCES;OPTIONS")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
        message(FATAL_ERROR "shc_add_shaders(${target}) takes SOURCES, and optionally FORMAT, OUTPUT_DIRECTORY, "
                            "RELATIVE_TO, SUFFIX and OPTIONS")
    endif()
    if(NOT arg_OUTPUT_DIRECTORY)
        set(arg_OUTPUT_DIRECTORY "${target}_shaders")
    endif()
    cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

    if(NOT arg_FORMAT OR arg_FORMAT STREQUAL "spv")
        set(arg_FORMAT spv)
        set(extension spv)
    elseif(arg_FORMAT STREQUAL "wgsl")
        set(extension wgsl)
    elseif(arg_FORMAT STREQUAL "c-header")
        set(extension h)
        target_include_directories(${target} PRIVATE "${arg_OUTPUT_DIRECTORY}")
    else()
        message(FATAL_ERROR "shc_add_shaders(${target}): FORMAT is spv, c-header or wgsl, not ${arg_FORMAT}")
    endif()

    # CMake reads relative paths in a depfile from the binary folder, so every folder that shc gets is absolute.
    set(options "")
    set(previous "")
    foreach(option IN LISTS arg_OPTIONS)
        if("${previous}=${option}" MATCHES "^(--package|.*=--package)=([^=]+)=(.+)$")
            set(name "${CMAKE_MATCH_2}")
            cmake_path(ABSOLUTE_PATH CMAKE_MATCH_3 OUTPUT_VARIABLE folder)
            string(REPLACE "${name}=${CMAKE_MATCH_3}" "${name}=${folder}" option "${option}")
        endif()
        list(APPEND options "${option}")
        set(previous "${option}")
    endforeach()

    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE input)
        if(DEFINED arg_RELATIVE_TO)
            cmake_path(ABSOLUTE_PATH arg_RELATIVE_TO NORMALIZE OUTPUT_VARIABLE base)
            cmake_path(NORMAL_PATH input)
        else()
            cmake_path(GET input PARENT_PATH base)
        endif()
        cmake_path(RELATIVE_PATH input BASE_DIRECTORY "${base}" OUTPUT_VARIABLE name)
        if(name MATCHES "^\\.\\./")
            message(FATAL_ERROR "shc_add_shaders(${target}): ${source} is not under ${arg_RELATIVE_TO}")
        endif()
        cmake_path(REMOVE_EXTENSION name LAST_ONLY)
        string(APPEND name "${arg_SUFFIX}")
        set(output "${arg_OUTPUT_DIRECTORY}/${name}.${extension}")
        cmake_path(GET output PARENT_PATH folder)

        # Where shc names the output itself, it will not replace a file that it did not write.
        set(destination --out-dir "${arg_OUTPUT_DIRECTORY}" --relative-to "${base}")
        _shc_symbol("${name}" symbol)
        if(NOT "${arg_SUFFIX}" STREQUAL "")
            set(destination -o "${output}")
            if(arg_FORMAT STREQUAL "c-header")
                list(APPEND destination --symbol ${symbol})
            endif()
        endif()
        _shc_claim(${target} "${source}" "${output}")
        if(arg_FORMAT STREQUAL "c-header")
            _shc_claim(${target} "${source}" "${arg_OUTPUT_DIRECTORY}: ${symbol}")
        endif()

        add_custom_command(
            OUTPUT "${output}"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
            COMMAND shc::compiler build "${input}" ${destination} --emit ${arg_FORMAT}
                    --depfile "${output}.d" --depfile-format ninja ${options}
            DEPENDS "${input}" shc::compiler
            DEPFILE "${output}.d"
            WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
            COMMENT "Compiling shader ${source}"
            COMMAND_EXPAND_LISTS # drops a generator expression that gives nothing
            VERBATIM)
        target_sources(${target} PRIVATE "${output}")
    endforeach()
endfunction()
