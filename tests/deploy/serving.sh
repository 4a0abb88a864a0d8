# shellcheck shell=sh
# For tests of an installed chunkmap. They set $root, source this, and work in the folder $work.

# shellcheck source=deploy/build.sh
. "${root:?}/deploy/build.sh"

unset CHUNKMAP_TOKEN
work=$(mktemp -d)
daemon=
trap clean_up EXIT
trap 'exit 1' HUP INT TERM
cd "$work" || exit

clean_up() {
    [ -z "$daemon" ] || stop || true
    cd / && rm -rf "$work"
}

# expect CLAIM COMMAND...
expect() {
    claim=$1
    shift
    "$@" || { say "not so: $claim"; exit 1; }
}

contains() {
    input=$(tr -d '\0')
    case $input in
    *"$1"*) ;;
    *) say "no \"$1\" in: $input"; return 1 ;;
    esac
}

# start COMMAND...: returns once the daemon has read its sources.
start() {
    mkfifo output
    "$@" --listen 127.0.0.1:0 >output 2>log &
    daemon=$!
    read -r _ _ url <output || { cat log >&2; exit 1; }
    fetch ready --retry 60 --retry-delay 1 --no-show-error >/dev/null
}

stop() {
    stopping=$daemon daemon=
    kill "$stopping" && wait "$stopping"
}

# fetch PATH [CURL-OPTION...]
fetch() {
    path=$1
    shift
    curl --silent --show-error --fail --noproxy '*' "$@" "$url$path"
}

expect_a_map() {
    fetch '' | contains '<html'
    fetch viewer/leaflet.js | contains Leaflet
    fetch 'chunks/0/0' >/dev/null
    fetch tiles/0/0/0 | contains PNG
}
