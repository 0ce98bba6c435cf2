# Libraries, compiled on demand and cached in the build folder.
# shellcheck shell=bash

# cache_key ARGUMENT...: an argument that names a file counts by its contents.
cache_key() {
    local argument sum files=() words=()
    for argument; do
        if [[ -f $argument ]]; then files+=("$argument") words+=(FILE); else words+=("$argument"); fi
    done
    while read -r sum _; do echo -n "${sum:0:16}"; done <<<"$(md5sum - "${files[@]}" <<<"${words[*]@Q}")"
}

# compile_library PATH SOURCE_TEXT CC_ARGUMENT...
compile_library() {
    local cached arguments=("-Wl,-soname,${1##*/}" '-Wl,--no-as-needed' "${@:3}")
    cached=$BUILD/tests/cache/$(cache_key "$2" "${arguments[@]}").so
    if [[ ! -e $cached ]]; then
        local partial
        partial=$(mktemp -p "$BUILD/tests/cache")
        cc -w -shared -fPIC -o "$partial" -x c - -x none "${arguments[@]}" <<<"$2"
        chmod 644 "$partial"
        # Never replaced: another test may have built the same library, and be copying it.
        ln "$partial" "$cached" 2>/dev/null || [[ -e $cached ]]
        rm "$partial"
    fi
    install -D -m 644 "$cached" "$ROOT$1"
    update_cache
}

# library PATH FUNCTION [CC_ARGUMENT...]: an ordinary library with one function.
library() { compile_library "$1" "void $2(void) {}" -nostdlib "${@:3}"; }

# driver PATH [SETTING...] [CC_ARGUMENT...]: a vendor's OpenCL library. support/fake_settings.h lists the settings;
# these are for the linker: soname=NAME, links=LIBRARY_PATH, calls=FUNCTION (while it loads).
driver() {
    local setting settings='' code='' arguments=()
    for setting in "${@:2}"; do
        case $setting in
        soname=*) arguments+=("-Wl,-soname,${setting#*=}") ;;
        links=*) arguments+=("$ROOT${setting#*=}") ;;
        calls=*) code="void ${setting#*=}(void); __attribute__((constructor)) static void call(void) { ${setting#*=}(); }" ;;
        -*) arguments+=("$setting") ;;
        *) settings+="\"$setting\", " ;;
        esac
    done
    if [[ -n $ROOT ]]; then
        library "$1" clGetExtensionFunctionAddress "${arguments[@]}"
    else
        compile_library "$1" "__attribute__((visibility(\"hidden\"))) const char *const settings[] = {$settings 0}; $code" \
            "$BUILD/tests/fake_driver.o" "${arguments[@]}" -ldl
    fi
}

# program PATH [CC_ARGUMENT...]: an application that runs a kernel on every device, linked as told.
program() {
    mkdir -p "$(dirname "$1")"
    cc -w "$TESTS/support/witness.c" -o "$1" -Wl,--no-as-needed "${@:2}" -lOpenCL
}

# private_loader PATH VENDORS: a copy of the system's loader that reads VENDORS, a path of at most 19 bytes.
private_loader() {
    local padded=$2 length
    for ((length = ${#2}; length < 19; length++)); do padded+='\x00'; done
    mkdir -p "$(dirname "$1")"
    LC_ALL=C sed "s|/etc/OpenCL/vendors|$padded|g" "$LIB/libOpenCL.so.1" >"$1"
}
