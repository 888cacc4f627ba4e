#!/usr/bin/env bash
# Shows that the golden suite can fail: breaks a copy of the source in small ways, one at a time,
# and expects the suite to catch each.
set -euo pipefail
cd "$(dirname "$0")/.."
make all
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -Rp Makefile include src scenes golden "$copy"
mkdir "$copy/build"
cp -Rp build/obj build/embedded "$copy/build"
cd "$copy"

# Only the SSE2 or NEON kernels are built anew and run, which is several times as quick.
isa=$([ "$(uname -m)" = x86_64 ] && echo sse2 || echo neon)
suite() {
    find build/obj -name '*.o' ! -name "*.$isa.o" -name '*.*.o' -exec touch {} +
    make all CFLAGS=-O1 >/dev/null || exit 2
    build/gnomon test golden/suite.yaml --isa "$isa" --quiet --report report >log 2>&1
}

survivors=0
mutate() {
    local what=$1 file=src/$2 from=$3 to=$4 text status=0
    text=$(<"$file")
    [[ $text == *"$from"* ]] || { echo "$file does not hold: $from" >&2 && exit 2; }
    printf '%s\n' "${text/"$from"/"$to"}" >"$file"
    suite || status=$?
    if [ "$status" = 1 ]; then
        printf 'caught    %-48s %s cases differ\n' "$what" "$(grep -c ^FAILED log)"
    else
        printf 'SURVIVED  %s (exit %s)\n' "$what" "$status"
        survivors=$((survivors + 1))
    fi
    printf '%s\n' "$text" >"$file"
}

suite || { cat log && exit 2; }
mutate "taps half a texel off" sampler/sampler.h '0 : 127.5f' '0 : -0.5f'
mutate "two bilinear weights swapped" sampler/sampler.h 'side_by_side(b - ab, ab)' 'side_by_side(ab, b - ab)'
mutate "the weights' product rounded down" sampler/sampler.h '(a, b) + 128)' '(a, b) + 0)'
mutate "the tent's u and v weights swapped" shadow/filters/separable.h '{w0.u + w1.u, w0.v + w1.v}' '{w0.v + w1.v, w0.u + w1.u}'
mutate "bottom edges filled in place of top ones" raster/setup.h '(down < 0)' '(down > 0)'
mutate "the constant bias's sign" shadow/receive.simd.c '-= away * projection.constant' '+= away * projection.constant'
mutate "the slope bias's sign" raster/setup.h 'return bias->slope *' 'return -bias->slope *'
mutate "d16 rounded as the textbook does" sampler/formats.h '(t - (t >> 16) + 7) >> 4' '(t + 8) >> 4'
exit $((survivors > 0))
