#!/bin/sh
# `make uninstall`: removes the files that install.sh listed, and gnomon's own folders once empty.
set -eu

manifest=$DESTDIR$DATADIR/gnomon/installed-files.txt
if [ ! -f "$manifest" ]; then
    printf 'Nothing to uninstall: there is no %s\n' "$manifest"
    exit 0
fi

files=$(cat "$manifest")
printf '%s\n' "$files" "$DATADIR/gnomon/installed-files.txt" | while IFS= read -r file; do
    rm -f "$DESTDIR$file"
    folder=${file%/*}
    while :; do
        case $folder in
        "$DATADIR"/gnomon/* | */gnomon) rmdir "$DESTDIR$folder" 2>/dev/null || break ;;
        *) break ;;
        esac
        folder=${folder%/*}
    done
done
