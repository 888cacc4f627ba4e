#!/usr/bin/env bash
# Times every feature: as a whole command (best of three, with its peak memory), and where it draws
# a frame, through the library too. Needs GNU time.
# usage: tools/bench.sh [filters | lights | views | features | scenes | scaling | llvmpipe | files | commands]...
set -euo pipefail
cd "$(dirname "$0")/.."
gnomon=${GNOMON:-build/gnomon}
made=build/bench
pergola=scenes/pergola.yaml
tools/bench_scenes.sh "$made"

field() { grep -oE "\"$1\": [0-9.e+-]+" | cut -d ' ' -f 2; }

# Prints a row's name and the time and memory of the command that follows, with no end of line.
timed() {
    local name=$1 best=999999999 start took
    shift
    for _ in 1 2 3; do
        start=${EPOCHREALTIME/[.,]/}
        command time -f %M -o "$made/memory" "$gnomon" "$@" >/dev/null 2>"$made/log" || [ $? = 1 ] ||
            { cat "$made/log" >&2 && exit 1; }
        took=$((${EPOCHREALTIME/[.,]/} - start))
        best=$((took < best ? took : best))
    done
    printf '%-28s%10d.%d%8d' "$name" $((best / 1000)) $((best / 100 % 10)) $(($(tail -n 1 "$made/memory") / 1024))
}

command_row() { timed "$@" && echo; }

frame_row() {
    local name=$1
    shift
    timed "$name" render "$@" -o "$made/out.png"
    "$gnomon" bench "$@" --frames 3 --json 2>"$made/log" | field frame_ms | awk '{ printf "%10.2f\n", $1 }'
}

# Exact shadows, and then a map.
frame_rows() {
    local name=$1
    shift
    for filter in soft tent5; do
        frame_row "$name, $filter" "$@" --filter "$filter"
    done
}

filters() {
    for filter in $("$gnomon" help filters | cut -d ' ' -f 1); do
        [ "$filter" = shader ] || frame_row "$filter" "$pergola" --size 1920x1080 --filter "$filter" --set shadow.rays=16
    done
    frame_row "a shader" scenes/team_pcss.yaml --size 1920x1080
    for setting in sampler=ideal format=d16 format=d24 format=rgba8 reversed_z=true contact=true cascades=4 merge_taps=false; do
        frame_row "$setting" "$pergola" --size 1920x1080 --set "shadow.$setting"
    done
}

lights() {
    frame_rows spot scenes/spot.yaml --size 1920x1080
    frame_rows point scenes/room.yaml --size 1920x1080
    frame_row "point, pcss" scenes/room.yaml --size 1920x1080 --filter pcss
}

views() {
    for view in visibility depth shadow-map facing taps penumbra blockers cascades error; do
        frame_row "$view" "$pergola" --size 1920x1080 --view "$view" --set shadow.rays=16
    done
    frame_rows "4 samples" "$pergola" --size 1920x1080 --set image.samples=4
    frame_row transparent "$pergola" --size 1920x1080 --set image.transparent=true
}

features() {
    for scene in "$pergola" "$made"/{foliage,triangles-1m,objects-50k}.yaml; do
        local name=${scene##*/}
        frame_row "${name%.*}, sky" "$scene" --size 1920x1080 --filter hard --set ambient.occlusion=1
        for engine in three babylon playcanvas; do
            frame_row "${name%.*}, $engine" "$scene" --size 1920x1080 --set "shadow.$engine={}"
        done
        command_row "${name%.*}, tune" tune "$scene" --size 960x540 --set "shadow.three={}"
    done
}

scenes() {
    for name in tiny foliage needles overdraw penumbra; do
        frame_rows "$name" "$made/$name.yaml"
    done
    frame_row "penumbra, pcss" "$made/penumbra.yaml" --filter pcss
}

scaling() {
    for name in triangles-{100k,1m,10m} objects-{5k,50k} lights-{2,20}; do
        frame_rows "$name" "$made/$name.yaml"
    done
    for size in 768x432 2429x1366 7680x4320; do
        frame_rows "$size" "$pergola" --size "$size"
    done
    for name in triangles-1m objects-50k lights-20; do
        frame_row "$name, one thread" "$made/$name.yaml" --threads 1
    done
}

llvmpipe() {
    for scene in "$pergola" scenes/{spot,room}.yaml "$made"/{lights-2,foliage,needles,overdraw,penumbra,objects-5k,triangles-1m}.yaml; do
        "$gnomon" bench "$scene" --size 1920x1080 --filter tent5 --against gl --frames 3 --json | field ratio |
            awk -v name="$(basename "$scene" .yaml)" '{ printf "%-28s%10.1f times as fast as llvmpipe\n", name, $1 }'
    done
}

files() {
    command_row "OBJ, 1 million triangles" info "$made/triangles-1m.obj"
    for ending in glb ply stl; do
        [ -e "$made/terrain.$ending" ] || assimp export "$made/triangles-100k.obj" "$made/terrain.$ending" >/dev/null
        command_row "$ending, 100,000 triangles" info "$made/terrain.$ending"
    done
    command_row "YAML, 50,000 objects" info "$made/objects-50k.yaml"
    for ending in png pfm; do
        command_row "4K to $ending" render "$pergola" --size 3840x2160 -o "$made/4k.$ending"
    done
}

commands() {
    "$gnomon" render "$pergola" --size 3840x2160 --filter hard -o "$made/hard.png"
    "$gnomon" render "$pergola" --size 3840x2160 -o "$made/soft.png"
    "$gnomon" shader emit tent5 >"$made/tent5.glsl"
    command_row "compare, 4K" compare "$made/hard.png" "$made/soft.png"
    command_row "test, the goldens" test golden/suite.yaml --report "$made/report"
    command_row "score, all filters" score "$pergola" --size 640x360 --filter all
    command_row "sheet, all filters" sheet "$pergola" -o "$made/sheet.png"
    command_row explain explain "$pergola"
    command_row "plot edge" plot edge -o "$made/edge.svg"
    command_row "shader check, a file" shader check "$made/tent5.glsl" --against tent5 --driver software
}

[ $# -gt 0 ] || set -- filters lights views features scenes scaling llvmpipe files commands
for part in "$@"; do
    printf '\n%-28s%12s%8s%10s\n' "== $part" "command ms" MB "frame ms"
    "$part"
done
