#!/usr/bin/env bash
# Counts the lines of src/ that a build's programs have run, lists the files that miss the most,
# and fails below a share. BUILD/missed.txt gets every line that did not run.
# usage: tools/coverage.sh BUILD PERCENT
set -euo pipefail
build=$1
least=$2

# A header's line counts once, and has run if it has in any file that includes it.
find "$build/obj/src" -name '*.gcno' -exec "${GCOV:-gcov}" --stdout {} + 2>"$build/gcov.log" |
    awk -F: -v least="$least" -v list="sort -t: -k1,1 -k2,2n >'$build/missed.txt'" '
        $3 == "Source" && $2 == 0 { file = $4 }
        file ~ /^src\// && $2 > 0 && $1 ~ /^ *([0-9]+\*?|#####)$/ { runs[file ":" ($2 + 0)] += $1 }
        END {
            for (line in runs) {
                total++
                if (runs[line]) { covered++; continue }
                print line | list
                split(line, place, ":")
                missed[place[1]]++
            }
            worst = "sort -rn | sed -n 1,10p"
            for (file in missed) printf "%6d lines missed in %s\n", missed[file], file | worst
            close(worst)
            close(list)
            share = total ? 100 * covered / total : 0
            printf "The tests run %d of %d lines in src/: %.1f%%, and must run %s%%.\n", covered, total, share, least
            exit share < least
        }'
