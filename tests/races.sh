#!/usr/bin/env bash
# Takes each threaded path through ThreadSanitizer, with Archer to tell it what OpenMP orders.
set -euo pipefail
cd "$(dirname "$0")/.."
build=build/race
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# ThreadSanitizer does not see loads and stores of more than 16 bytes, so four lanes it is. Embree
# and llvmpipe have threads and locks of their own, which it cannot see either.
isa=$([ "$(uname -m)" = x86_64 ] && echo sse2 || echo neon)
make config=race WERROR=1 ISAS="$isa" EMBREE=no $build/gnomon $build/tests/api_test

OMP_TOOL_LIBRARIES=$(clang -print-resource-dir)/../../libarcher.so
export OMP_TOOL_LIBRARIES OMP_NUM_THREADS=4 OMP_WAIT_POLICY=passive
export TSAN_OPTIONS='halt_on_error=1 ignore_noninstrumented_modules=1'

gnomon() {
    echo "gnomon $*"
    $build/gnomon "$@" >"$work/out"
}
render() { gnomon render "$@" -o "$work/frame.png"; }

# Large enough to be parsed, smoothed and clustered in parts, with two textures to decode.
cp scenes/fern_*.png "$work"
printf 'newmtl %s\nmap_Kd fern_%s.png\n' frond frond tiles tiles >"$work/hills.mtl"
awk -v n=140 'BEGIN {
    print "mtllib hills.mtl\ns 1"
    for (i = 0; i < n * n; i++)
        printf "v %d %.3f %d\nvt %.2f %.2f\n", i % n, 4 * sin(i % n / 5) * cos(i / n / 7), i / n, i % n / 9, i / n / 9
    for (i = 1; i < n * n - n; i++) {
        if (i % (n * n / 2) == 1) print "usemtl", (i > 1 ? "frond" : "tiles")
        if (i % n) printf "f %d/%d %d/%d %d/%d %d/%d\n", i, i, i + n, i + n, i + n + 1, i + n + 1, i + 1, i + 1
    }
}' >"$work/hills.obj"
render "$work/hills.obj" --size 640x360 --set shadow.size=512

# A suite gives each small case to one thread. Here the threads share a frame, and its maps' tiles.
small=(--size 400x300 --set shadow.size=400)
render scenes/pergola.yaml "${small[@]}" --set shadow.cascades=3 --set shadow.contact=true
render scenes/pergola.yaml "${small[@]}" --filter sdf --set image.samples=2
render scenes/room.yaml "${small[@]}" --filter pcss
render scenes/room.yaml "${small[@]}" --filter vsm
render scenes/spot.yaml "${small[@]}" --filter msm --set shadow.wrap=repeat
render scenes/fern.yaml "${small[@]}" --view shadow-map
render scenes/room.yaml --size 400x300
render scenes/room.yaml --size 400x300 --filter tent5
gnomon render scenes/fern.yaml --size 200x150 --turntable 6 -o "$work/turn/"

awk 'BEGIN { print "u,v,ref"; for (i = 0; i < 20000; i++) print i % 97 / 97 "," i % 89 / 89 ",0.5" }' >"$work/lookups.csv"
gnomon sample tests/recordings/sampler/00.pfm "$work/lookups.csv" --filter tent3

gnomon test golden/suite.yaml hard fern bare-model grid spot.evsm --report "$work/report"
gnomon compare golden/spot.hard.png golden/spot.tent5.png --percent 50 --diff "$work/diff.png"

GNOMON=$PWD/$build/gnomon $build/tests/api_test
