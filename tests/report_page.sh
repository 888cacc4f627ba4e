#!/usr/bin/env bash
# Opens an HTML report in Chromium and uses it. A file name as argument also gets a screenshot.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work"/{a,b}
cp golden/pergola.hard.visibility.png "$work/a/<img src=x>.png"
cp golden/pergola.tent5.visibility.png "$work/b/<img src=x>.png"
printf 'Pf\n1 1\n-1\n\0\0\200\76' >"$work/a/floats.pfm"
printf 'Pf\n1 1\n-1\n\0\0\0\77' >"$work/b/floats.pfm"
cp golden/grid.png "$work/a"
cp golden/grid.png "$work/b"
build/gnomon compare "$work/a" "$work/b" --report "$work" >/dev/null 2>&1 || [ $? = 1 ]

browse() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync --user-data-dir="$work/profile" --virtual-time-budget=10000)
    [ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
    timeout 120 chromium "${flags[@]}" "$@" 2>"$work/log"
}

[ $# = 0 ] || browse --window-size=1300,900 --screenshot="$1" "$work/index.html"
{ cat "$work/index.html" && echo '<script type="module">' && cat tests/report_page.js && echo '</script>'; } >"$work/test.html"
title=$(browse --dump-dom "$work/test.html" | grep -o '<title>[^<]*')
echo "${title#<title>}"
[ "$title" = '<title>PAGE WORKS' ]
