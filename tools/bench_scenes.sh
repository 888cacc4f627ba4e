#!/usr/bin/env bash
# Writes the scenes of `make bench` into a folder. Each is hard in one way.
# usage: tools/bench_scenes.sh FOLDER
set -euo pipefail
scenes=$(cd "$(dirname "$0")/../scenes" && pwd)
mkdir -p "$1"
cd "$1"
[ ! -e finished ] || exit 0

# A scene NAME of 1920 x 1080, with the rest of its keys on standard input.
scene() { { echo 'image: {width: 1920, height: 1080}' && cat; } >"$1.yaml"; }

# Rolling ground of 2 * SIDE * SIDE triangles.
terrain() {
    awk -v n="$2" 'BEGIN {
        for (j = 0; j <= n; j++) for (i = 0; i <= n; i++)
            printf "v %.5f %.5f %.5f\n", i / n, 0.04 * sin(31 * i / n) * cos(23 * j / n), j / n
        for (j = 0; j < n; j++) for (i = 1; i <= n; i++)
            printf "f %d %d %d %d\n", k = j * (n + 1) + i, k + n + 1, k + n + 2, k + 1
    }' >"$1.obj"
    scene "$1" <<<"objects: [{mesh: $1.obj}]"
}

# COUNT objects, each THING, scattered over a square of SIDE.
scatter() {
    awk -v n="$1" -v thing="$2" -v side="$3" 'BEGIN {
        print "ground: true\nobjects:"
        for (k = 1; k <= n; k++)
            printf "- {%s, rotate: [0, %d, 0], translate: [%.3f, 0, %.3f]}\n", thing, k * 137 % 360,
                side * (k * 0.7548777 % 1), side * (k * 0.5698403 % 1)
    }'
}

lamps() {
    awk -v n="$1" 'BEGIN {
        print "lights:"
        for (k = 0; k < n; k++)
            printf "- {type: spot, position: [%.2f, 14, %.2f], direction: [%.2f, -14, %.2f], intensity: %.3f}\n",
                x = 9 * cos(2.4 * k), z = 9 * sin(2.4 * k), -x, -z, 1 / n
    }'
    printf 'ground: true\nobjects: [{mesh: "%s"}]\n' "$scenes/pergola.obj"
}

printf 'image: {width: 64, height: 64}\nobjects: [{shape: box}]\n' >tiny.yaml
terrain triangles-100k 224
terrain triangles-1m 707
terrain triangles-10m 2236
scatter 5000 'shape: box, scale: [0.3, 1, 0.2]' 100 | scene objects-5k
scatter 50000 'shape: box, scale: [0.1, 0.3, 0.06]' 100 | scene objects-50k
scatter 600 "mesh: \"$scenes/fern.obj\"" 20 | scene foliage
lamps 2 | scene lights-2
lamps 20 | scene lights-20

awk 'BEGIN {
    for (k = 0; k < 20000; k++) {
        x = k * 0.7548777 % 1; y = k * 0.5698403 % 1; a = k * 2.4
        printf "v %f %f %f\nv %f %f %f\nv %f %f %f\nf -3 -2 -1\n", x, y / 4, y, x + 0.0004, y / 4, y,
            x + 0.5 * cos(a), x / 4, y + 0.5 * sin(a)
    }
}' >needles.obj
printf 'ground: true\nobjects: [{mesh: needles.obj}]\n' | scene needles

awk 'BEGIN {
    for (k = 0; k < 400; k++)
        printf "v -1 %f -1\nv 1 %f -1\nv 1 %f 1\nv -1 %f 1\nf -4 -3 -2 -1\n", y = k / 800, y + 0.1 * sin(k), y + 0.1 * sin(k), y
}' >sheets.obj
printf 'camera: {position: [0, 2.2, 0.5], target: [0, 0, 0]}\nobjects: [{mesh: sheets.obj}]\n' | scene overdraw

{
    printf 'camera: {position: [20, 4, 22], target: [20, -1, 20], fov: 70}\nlights: [{angle: 6}]\n'
    scatter 1500 'shape: plane, scale: 0.3' 40 | sed 's/, 0, \([0-9.]*\)]}/, 8, \1]}/'
    echo '- {shape: plane, scale: 30, translate: [20, 0, 20]}'
} | scene penumbra
touch finished
