#!/usr/bin/env bash
# The time of the filtering pass on a GPU, for docs/performance.md.
# usage: tools/bench_gpu.sh SCENE...
set -euo pipefail
gnomon=${GNOMON:-build/gnomon}
scenes=("$@")

row() {
    printf '%-34s' "$1"
    shift
    for scene in "${scenes[@]}"; do
        "$gnomon" bench "$scene" --backend gl --driver gpu --frames 2 --json "$@" |
            sed -E 's/.*"filter_ms": ([^,]*), "prefilter_ms": ([^,]*),.*/\1 \2/' |
            awk '{ printf $2 ? "%8.3f + %.2f" : "%15.3f", $1, $2 }'
    done
    echo
}

for filter in $("$gnomon" shader list | awk '/rgba8/ { print $1 }'); do
    row "$filter" --filter "$filter"
done
row "gauss3, 16 texels" --filter gauss3 --set shadow.merge_taps=false
row "pcss, no early exit" --filter pcss --no-early-exit
row "pcss, robust search" --filter pcss --set shadow.search=robust
row "tent3 and contact shadows" --filter tent3 --set shadow.contact=true
row "bilinear and contact shadows" --filter bilinear --set shadow.contact=true

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
printf '%-34s' "gauss3, merged against not, dB"
for scene in "${scenes[@]}"; do
    for merge in true false; do
        "$gnomon" render "$scene" --backend gl --driver gpu --view visibility --filter gauss3 \
            --set shadow.merge_taps=$merge -o "$folder/$merge.pfm"
    done
    "$gnomon" compare "$folder/true.pfm" "$folder/false.pfm" --level 1 --json |
        grep -oE '"psnr": [0-9.]+' | awk '{ printf "%15.1f", $2 }'
done
echo
