# shellcheck shell=sh
# Installing and building, for the project's scripts. They set $root, then source this.

: "${root:?must be the top of the source tree}"
PATH=$PATH:/usr/sbin:/sbin

# Prints the Debian packages for one purpose. NAME=COMMAND is not needed if COMMAND is on the PATH.
packages_for() {
    case $1 in
    daemon) echo build-essential autoconf automake pkg-config uthash-dev libjs-leaflet esbuild \
        libjs-three libcairo2-dev libcsv-dev \
        libmicrohttpd-dev libsqlite3-dev libpng-dev libjansson-dev libdeflate-dev libzstd-dev \
        libjpeg-dev libwebp-dev libexif-dev libzip-dev libarchive-dev libmd-dev libpq-dev \
        libcurl4-openssl-dev \
        libisal-dev liblz4-dev libxxhash-dev libsodium-dev libutf8proc-dev libexpat1-dev \
        libyaml-dev libgumbo-dev libsystemd-dev ;;
    tests) echo check zlib1g-dev minetestmapper minetest-server postgresql curl=curl jq=jq ;;
    clients) echo gdal-bin=gdal_translate godot3-server=godot3-server ;;
    browser) echo nodejs=node npm=npm chromium-headless-shell firefox-esr=firefox-esr nginx-light=nginx ;;
    lint) echo lua-check clang-format clang-tidy shellcheck python3-jsonschema ;;
    deb) echo debhelper ;;
    proxy) echo caddy=caddy rclone=rclone \
        nginx-light=nginx openssl=openssl prometheus=promtool minetest-server nodejs=node ;;
    package) echo systemd man-db acl curl=curl ;;
    bench) echo npm=npm chromium-headless-shell \
        nginx-light=nginx wrk=wrk libvips-tools=vips postgresql minetestmapper sqlite3=sqlite3 nodejs=node ;;
    fuzz) echo clang libclang-rt-dev ;;
    esac
}

say() {
    echo "${0##*/}: $*" >&2
}

has_command() {
    command -v "$1" >/dev/null 2>&1
}

is_installed() {
    case $1 in
    *=*) has_command "${1#*=}" ;;
    *) dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed ;;
    esac
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# Runs a command, and shows its output only if it fails.
quietly() {
    output=$("$@" 2>&1 </dev/null) && return
    printf '%s\n' "$output" >&2
    return 1
}

# Debian starts a server that it installs, unless a policy file says no, and again at each boot.
# We want only the programs. A server that was there before is left as it is.
apt_install() (
    policy=/usr/sbin/policy-rc.d
    if [ ! -e $policy ]; then
        trap 'as_root rm -f $policy' EXIT
        trap 'exit 1' HUP INT TERM
        printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin $policy || exit
    fi
    new_servers=
    for server in nginx prometheus minetest-server postgresql; do
        [ -e /etc/init.d/$server ] || new_servers="$new_servers $server"
    done
    # One unreachable repository need not matter: the install says whether it did.
    quietly as_root apt-get update || true
    quietly as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=300 "$@" || exit
    # Caddy comes with a unit alone.
    case " $* " in *" caddy "*) quietly as_root env DPKG_MAINTSCRIPT_PACKAGE=caddy deb-systemd-helper disable caddy.service || exit ;; esac
    for server in $new_servers; do
        [ ! -e "/etc/init.d/$server" ] || quietly as_root update-rc.d "$server" disable || exit
    done
)

# install_packages PURPOSE...
# Without apt it cannot tell what is missing, so it leaves a hint for a build that fails.
install_packages() {
    missing=
    for purpose; do
        for package in $(packages_for "$purpose"); do
            is_installed "$package" || missing="$missing ${package%=*}"
        done
    done
    [ -n "$missing" ] || return 0
    if ! has_command apt-get; then
        install_hint="install your system's equivalents of these Debian packages:$missing"
        return
    fi
    if [ "$(id -u)" -eq 0 ] || has_command sudo; then
        say "installing$missing"
        # shellcheck disable=SC2086 # a list of words
        apt_install $missing && return
    fi
    say "packages are missing; as root, run: apt-get install$missing"
    return 1
}

# Configures again when the arguments differ, or the tests' libraries have come or gone.
configure_and_make() (
    folder=$1
    shift
    mkdir -p "$root/$folder" && cd "$root/$folder" || exit
    exec 9>.lock && flock 9 || exit
    # A relative path, because autoconf refuses a source folder with spaces in its name.
    top=$(echo "$folder" | sed 's,[^/][^/]*,..,g')
    [ -x "$top/configure" ] || autoreconf -i "$top" || exit
    setup="$* $(pkg-config --modversion check libcurl zlib 2>/dev/null || true)"
    if [ ! -f Makefile ] || [ "$setup" != "$(cat .setup 2>/dev/null)" ]; then
        "$top/configure" "$@" && make clean && echo "$setup" >.setup || exit
    fi
    make -j"$(nproc)"
)

# build FOLDER [CONFIGURE-ARGUMENT...]
# A build without arguments takes its compiler flags from BUILD_CFLAGS, if that is set.
build() {
    [ $# -gt 1 ] || set -- "$1" ${BUILD_CFLAGS:+"CFLAGS=$BUILD_CFLAGS"}
    [ -x "$root/$1/chunkmap" ] || say "building in $1/"
    quietly configure_and_make "$@" && return
    say "the build failed${install_hint:+; $install_hint}"
    return 1
}

# run_suite FOLDER: builds the C tests there and runs them.
run_suite() {
    quietly make -C "$root/$1" -j"$(nproc)" chunkmap-tests && "$root/$1/chunkmap-tests"
}
