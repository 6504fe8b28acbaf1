# Source this from bash to put the outside tools that the tests use in the environment: `. scripts/tools.sh`.
# Those that are missing are installed into .tools/: from conda-forge, where there is micromamba, and from Debian.
# It leaves a line in the array `missing_tools` for each one that it could not provide.

shc_tools="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/.tools"

# Runs a command that downloads, up to three times.
shc_retry() {
    "$@" >&2 || { sleep 2 && "$@" >&2; } || { sleep 10 && "$@" >&2; }
}

# shc_conda PREFIX PACKAGE...
shc_conda() {
    # `create` refuses a folder that is there already, and this file is all that `install` asks of one.
    mkdir -p "$1/conda-meta" && touch "$1/conda-meta/history" &&
        micromamba install --yes --quiet --prefix "$1" --channel conda-forge "${@:2}"
}

# Unpacks SwiftShader from Debian's Chromium. apt gets lists of its own, so this needs no root and changes no system file.
shc_download_swiftshader() (
    scratch=$(mktemp -d) && trap 'rm -rf "$scratch"' EXIT && cd "$scratch" && mkdir -p lists/partial cache || exit
    apt=(apt-get -qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" download chromium-common &&
        dpkg-deb --fsys-tarfile chromium-common*.deb | tar -x ./usr/lib/chromium/libvk_swiftshader.so &&
        mkdir -p "$shc_tools/swiftshader" && mv usr/lib/chromium/libvk_swiftshader.so "$shc_tools/swiftshader/"
)

shc_use_tools() {
    case ":$PATH:" in *":$shc_tools/bin:"*) ;; *) export PATH="$PATH:$shc_tools/bin" ;; esac
    local file
    for file in "$shc_tools"/share/vulkan/icd.d/lvp_icd*.json; do
        [ -e "$file" ] && [ -z "${VK_DRIVER_FILES:-}" ] || continue
        # The loader gets a folder to itself: conda's other libraries must not shadow the system's.
        mkdir -p "$shc_tools/loader" && ln -sf ../lib/libvulkan.so.1 "$shc_tools/loader/"
        export VK_DRIVER_FILES="$file" LD_LIBRARY_PATH="$shc_tools/loader${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    done
    file=$shc_tools/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
    if [ -e "$file" ] && [ -z "${VK_LAYER_PATH:-}" ]; then
        # For the same reason, the layer's manifest must say where its library is.
        mkdir -p "$shc_tools/layers"
        sed 's|"libVkLayer_|"../lib/libVkLayer_|' "$file" >"$shc_tools/layers/validation.json"
        export VK_LAYER_PATH="$shc_tools/layers"
    fi
    for file in "$shc_tools/swiftshader/libvk_swiftshader.so" /usr/lib/chromium/libvk_swiftshader.so; do
        if [ -e "$file" ]; then export SHC_SWIFTSHADER="${SHC_SWIFTSHADER:-$file}"; fi
    done
}

# A tool is there if its variable is set, or if it has none, when it is on PATH.
shc_find_missing_tools() {
    missing_tools=() shc_packages=()
    local tool variable packages suites
    while IFS='|' read -r tool variable packages suites; do
        if [ -n "$variable" ]; then [ -n "${!variable:-}" ]; else command -v "$tool" >/dev/null; fi && continue
        missing_tools+=("$tool${packages:+ (conda-forge: $packages)}, for $suites${variable:+; or set $variable}")
        read -ra packages <<<"$packages"
        shc_packages+=("${packages[@]}")
    done <<'TOOLS'
spirv-val||spirv-tools|the golden, corpus, gpu, mutate and validator suites
lavapipe|VK_DRIVER_FILES|mesa-lavapipe libvulkan-loader|the suites that run shaders
the validation layer|VK_LAYER_PATH|vulkan-validation-layers|the gpu and corpus suites
SwiftShader|SHC_SWIFTSHADER||the corpus suite's second driver
glslang||glslang|the tests on modules from another producer
z3||z3-solver|the proofs of the rewrite rules
cmake||cmake|the C example
pkg-config||pkg-config|the installed C library
ninja||ninja|the C example
valgrind||valgrind|the C API's leak check
nvim||nvim|the language server's test in a real editor
lua-language-server||lua-language-server|scripts/check-lua
TOOLS
}

shc_use_tools
shc_find_missing_tools
if [ "${#shc_packages[@]}" -gt 0 ] && command -v micromamba >/dev/null; then
    echo "Installing ${shc_packages[*]} into $shc_tools" >&2
    shc_retry shc_conda "$shc_tools" "${shc_packages[@]}" || true
fi
if [ -z "${SHC_SWIFTSHADER:-}" ] && command -v apt-get >/dev/null; then
    echo "Unpacking SwiftShader into $shc_tools" >&2
    shc_retry shc_download_swiftshader || true
fi
shc_use_tools
shc_find_missing_tools
