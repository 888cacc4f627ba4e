#!/bin/sh
# Unpacks the libraries that gnomon and its tests link, as Debian builds them for another
# architecture, into a folder. Multiarch cannot install them: ISA-L's would remove the host's.
# usage: tools/sysroot.sh ARCHITECTURE FOLDER
set -eu
architecture=$1
mkdir -p "$2"
cd "$2"
[ ! -e complete ] || exit 0

mkdir -p lists/partial
apt_get() {
    apt-get -qq -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
        -o Dir::State::Lists="$PWD/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$PWD" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}
apt_get update
apt_get download libstb-dev libisal-dev libisal2 libyaml-dev libyaml-0-2 libjansson-dev libjansson4 \
    libcmocka-dev libcmocka0
for package in *.deb; do
    dpkg-deb -x "$package" .
done
rm -rf lists ./*.deb ./*.bin
touch complete
