# Source this from bash to put the outside tools that the tests use on PATH: `. scripts/tools.sh`.
# Those that are missing are installed from conda-forge into .tools/, where there is micromamba.
# It leaves a line in the array `missing_tools` for each one that it could not provide.

shc_tools="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/.tools"

shc_use_tools() {
    case ":$PATH:" in *":$shc_tools/bin:"*) ;; *) export PATH="$PATH:$shc_tools/bin" ;; esac
    local driver
    for driver in "$shc_tools"/share/vulkan/icd.d/lvp_icd*.json; do
        [ -e "$driver" ] && [ -z "${VK_DRIVER_FILES:-}" ] || continue
        # The loader gets a folder to itself: conda's other libraries must not shadow the system's.
        mkdir -p "$shc_tools/loader" && ln -sf ../lib/libvulkan.so.1 "$shc_tools/loader/"
        export VK_DRIVER_FILES="$driver" LD_LIBRARY_PATH="$shc_tools/loader${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    done
}

shc_find_missing_tools() {
    missing_tools=() shc_packages=()
    local tool packages suites
    while IFS='|' read -r tool packages suites; do
        if [ "$tool" = lavapipe ]; then [ -n "${VK_DRIVER_FILES:-}" ]; else command -v "$tool" >/dev/null; fi && continue
        missing_tools+=("$tool (conda-forge: $packages), for $suites")
        read -ra packages <<<"$packages"
        shc_packages+=("${packages[@]}")
    done <<'TOOLS'
spirv-val|spirv-tools|the golden, corpus, gpu, mutate and validator suites
lavapipe|mesa-lavapipe libvulkan-loader|the suites that run shaders
glslang|glslang|the tests on modules from another producer
z3|z3-solver|the proofs of the rewrite rules
cmake|cmake|the C example
ninja|ninja|the C example
valgrind|valgrind|the C API's leak check
TOOLS
}

shc_use_tools
shc_find_missing_tools
if [ "${#missing_tools[@]}" -gt 0 ] && command -v micromamba >/dev/null; then
    echo "Installing ${shc_packages[*]} into $shc_tools" >&2
    if [ -d "$shc_tools/conda-meta" ]; then shc_action=install; else shc_action=create; fi
    micromamba "$shc_action" --yes --quiet --prefix "$shc_tools" --channel conda-forge "${shc_packages[@]}" >&2 || true
    shc_use_tools
    shc_find_missing_tools
fi
