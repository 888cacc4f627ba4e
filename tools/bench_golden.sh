#!/usr/bin/env bash
# Times a suite of 200 small cases, and `compare` on 4K images beside ImageMagick's.
set -euo pipefail
cd "$(dirname "$0")/.."
command -v compare >/dev/null || { echo "It needs ImageMagick." >&2 && exit 3; }
gnomon=$PWD/build/gnomon scenes=$PWD/scenes
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

best_of_five() {
    local TIMEFORMAT=%R
    for _ in 1 2 3 4 5; do
        { time "$@" >/dev/null 2>&1 || true; } 2>&1
    done | sort -n | sed -n 1p
}

cp "$scenes"/{pergola.obj,pergola.yaml,spot.yaml} .
cat >suite.yaml <<END
set: {image.width: 320, image.height: 180}
cases:
  - scene: [pergola.yaml, spot.yaml]
    filters: [hard, bilinear, tent3, tent5]
    sweep: {camera.fov: [$(seq -s, 30 54)]}
END
"$gnomon" test suite.yaml --update >/dev/null
echo "$("$gnomon" test suite.yaml --quiet): $(best_of_five "$gnomon" test suite.yaml) s"

"$gnomon" render pergola.yaml --size 3840x2160 -o a.png
cp a.png equal.png
"$gnomon" render pergola.yaml --size 3840x2160 -o edges.png --filter hard
"$gnomon" render pergola.yaml --size 3840x2160 -o everywhere.png --set lights.0.intensity=0.9 --set image.background=0.5
for other in equal edges everywhere; do
    echo "4K, $other: gnomon $(best_of_five "$gnomon" compare a.png $other.png) s," \
        "ImageMagick $(best_of_five compare -metric AE a.png $other.png null:) s"
done
