_gnomon() {
    local place rest word help
    local -a whole partial
    _gnomon_find_place "${(@Q)words[2,CURRENT-1]}" "$PREFIX"
    compset -p $(($#PREFIX - $#rest))
    while IFS=$'\t' read -r word help; do
        case $word in
        '<file>') _files; return ;;
        '<folder>') _files -/; return ;;
        *[=.]) partial+=("$word${help:+:$help}") ;;
        *) whole+=("$word${help:+:$help}") ;;
        esac
    done < <(_gnomon_words "$place")
    _describe "$place" whole -- partial -S ''
}

# From $fpath, this file is the first call of _gnomon. Otherwise it was sourced.
if [[ $funcstack[1] == _gnomon ]]; then
    _gnomon "$@"
else
    compdef _gnomon gnomon
fi
