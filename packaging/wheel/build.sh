#!/usr/bin/env bash
# Builds the wheels into dist/, with the tools in $WHEEL_TOOLS. With the argument `cli`, it leaves out the window's.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
work=$root/build-wheel
platform=manylinux_2_28_x86_64
libraries=$WHEEL_TOOLS/extra/lib:$WHEEL_TOOLS/conda/lib
PATH=$WHEEL_TOOLS/python/bin:$PATH

if [[ $(uname -m) != x86_64 || ! -f /etc/debian_version ]]; then
    echo "dev: the wheels are built on Debian or Ubuntu for x86-64; \`pip install .\` builds for this system alone" >&2
    exit 2
fi

# Takes a name and the folder with its pyproject.toml. The wheel goes to $work/wheels/NAME.
compile() {
    CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) python -m build --wheel --no-isolation -o "$work/wheels/$1" "$2" \
        -C "build-dir=$work/$1" -C "cmake.toolchain-file=$here/toolchain.cmake"
}

# Takes a name and a wheel. Prints the folder of its files.
unpack() { wheel unpack -d "$work/unpacked/$1" "$2" >&2 && echo "$work/unpacked/$1"/*; }

# Takes the installed tree. The compiler adds its own folder to every search path, where no script may look.
clear_search_paths() {
    patchelf --remove-rpath "$1"/lib/tensorsleuth/*
    patchelf --set-rpath "\$ORIGIN" "$1/lib/tensorsleuth/tensorsleuth-supervisor"
}

build_command_line() {
    compile cli "$root"
    LD_LIBRARY_PATH=$libraries auditwheel repair --plat "$platform" --only-plat --strip -w "$work/wheels/repaired" \
        "$work"/wheels/cli/*.whl
    local files
    files=$(unpack cli "$work"/wheels/repaired/*.whl)
    clear_search_paths "$files/tensorsleuth/_native"
    python -B "$here/licences.py" "$WHEEL_TOOLS" "$files"
    wheel pack -d "$root/dist" "$files"
}

# auditwheel would leave out GLib, OpenGL, X11 and libstdc++, which a system may lack or have too old for this Qt.
# So the window gets all that it needs but glibc.
build_window() {
    compile gui "$here/gui"
    local files native name path
    files=$(unpack gui "$work"/wheels/gui/*.whl)
    native=$files/tensorsleuth_gui/_native
    clear_search_paths "$native"
    LD_LIBRARY_PATH=$libraries ldd "$native/bin/tensorsleuth-gui" "$native"/lib/qt6/plugins/*/*.so |
        sed 's/ (0x.*//' | sort -u | while read -r name _ path; do
        [[ $path != "$WHEEL_TOOLS"/* ]] || install -m 644 "$path" "$native/lib/$name"
    done
    strip --strip-unneeded "$native"/lib/lib{stdc++,gcc_s,QCustomPlot}*
    # An RPATH, unlike a RUNPATH, also serves the libraries that the program's libraries need.
    patchelf --force-rpath --set-rpath "\$ORIGIN/../lib" "$native/bin/tensorsleuth-gui"
    python -B "$here/licences.py" "$WHEEL_TOOLS" "$files"
    sed -i "s/^Tag: .*/Tag: py3-none-$platform/" "$files"/*.dist-info/WHEEL
    wheel pack -d "$root/dist" "$files"
}

"$here/prepare.sh" "$@"
rm -rf "$work/wheels" "$work/unpacked" "$root"/dist/tensorsleuth*.whl
mkdir -p "$root/dist"
build_command_line
[[ ${1:-} == cli ]] || build_window
du -h --apparent-size "$root"/dist/*.whl
