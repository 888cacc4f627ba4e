#!/bin/sh
# Installs the Debian packages that are missing: those of the build, and any named as arguments.
set -eu

packages="gcc libc6-dev pkg-config libstb-dev libisal-dev libyaml-dev libjansson-dev libembree-dev libcmocka-dev
libegl-dev libgl-dev libegl-mesa0 libgl1-mesa-dri glslang-tools spirv-cross libassimp-dev $*"

if ! command -v apt-get >/dev/null; then
    if pkg-config --exists stb libisal yaml-0.1 jansson cmocka 2>/dev/null; then
        exit 0
    fi
    echo "Install your system's equivalents of these Debian packages: $packages" >&2
    exit 3
fi

missing=
for package in $packages; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing:$missing"
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
# shellcheck disable=SC2086 # a list of words
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
