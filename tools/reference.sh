#!/bin/sh
# Prints docs/keys.md from the options table of the program that is named.
set -eu
cat <<'END'
# Keys of the scene file

`make docs` writes this page from the options table; `gnomon help scene` prints the same.
[Scenes](scenes.md) explains the format.

END
"$1" help scene --markdown
