#!/usr/bin/env bash
# Runs Windows Node under Wine: wine.sh TOOLS ARGUMENTS..., where .ci/platforms has filled the folder TOOLS.
# Start it in namespaces of its own: unshare --map-root-user --mount --net
set -euo pipefail
tools="$1"
shift

PATH="$PATH:/usr/sbin" ip link set lo up

# A second, small volume. Wine shows a Unix link as Windows shows a cloud folder: a link in a listing, else a folder.
mkdir -p "$tools/volume"
mount --types tmpfs --options size=256k tmpfs "$tools/volume"
mkdir -p "$tools/volume/root/synced"
ln --symbolic synced "$tools/volume/root/Cloud"
export WINE_VOLUME="Z:$tools/volume/root"

mount --bind "$tools/wine/usr" /usr
hash -r
export WINEPREFIX="${WINEPREFIX:-$tools/prefix}" WINEDEBUG="${WINEDEBUG:--all}" LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
export WINEPATH="Z:$tools/windows_node" NODE_PATH="Z:$tools/windows_packages"

install -D --target-directory "$WINEPREFIX/drive_c/windows/system32" /usr/x86_64-w64-mingw32/lib/zlib1.dll

output="$(mktemp)"
trap '/usr/lib/wine/wineserver64 --kill || true; rm "$output"' EXIT
# node.exe cannot use a Unix pipe.
/usr/lib/wine/wine64 "$tools/windows_node/node.exe" "$@" </dev/null >"$output" 2>&1 &
tail --lines +1 --follow --pid $! --sleep-interval 0.2 "$output"
wait $!
