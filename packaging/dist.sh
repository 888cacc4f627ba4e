#!/bin/sh
# dist.sh ARCHIVE.tar.gz [BUILT_FILE...]: the same sources give the same bytes. It needs GNU tar.
set -eu

archive=$1
shift
name=$(basename "$archive" .tar.gz)
tar=$(command -v gtar || echo tar)
mkdir -p "$(dirname "$archive")"
trap 'rm -f "$archive.list" "$archive.tar" "$archive.part"' EXIT

if [ -e .git ]; then
    git -c core.quotePath=false ls-files >"$archive.list"
    date=@$(git log -1 --format=%ct)
else
    # An unpacked archive: all but the folders that .gitignore names. Its files have the date.
    find . -type f | sed 's|^\./||' | grep -v "$(sed 's|^/|^|' .gitignore)" >"$archive.list"
    date=./.gitignore
fi
[ -z "${SOURCE_DATE_EPOCH-}" ] || date=@$SOURCE_DATE_EPOCH
for file; do printf '%s\n' "$file"; done >>"$archive.list"
LC_ALL=C sort -u -o "$archive.list" "$archive.list"

"$tar" --create --file "$archive.tar" --format=ustar --transform "s|^|$name/|S" --mtime "$date" \
    --owner=0 --group=0 --numeric-owner --mode=a-st,u=rwX,go=rX --hard-dereference \
    --verbatim-files-from --files-from "$archive.list"
gzip -9n <"$archive.tar" >"$archive.part"
mv "$archive.part" "$archive"
echo "Wrote $archive"
