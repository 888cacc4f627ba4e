# shellcheck shell=bash
_gnomon() {
    local words=() piece='' place rest word i
    # Bash cuts words at each =, and replaces only the last piece.
    for ((i = 1; i <= COMP_CWORD; i++)); do
        if [[ $i -gt 1 && (${COMP_WORDS[i]} == = || ($piece == = && -n ${COMP_WORDS[i]})) ]]; then
            piece=${COMP_WORDS[i]}
            words[${#words[@]} - 1]+=$piece
        else
            piece=${COMP_WORDS[i]#[\'\"]}
            words+=("$piece")
        fi
    done
    [[ $piece != = ]] || piece=
    _gnomon_find_place "${words[@]}"

    COMPREPLY=()
    while IFS=$'\t' read -r word _; do
        case $word in
        '<file>') compopt -o default 2>/dev/null ;;
        '<folder>') compopt -o dirnames 2>/dev/null ;;
        "$rest"*) COMPREPLY+=("${piece%"$rest"}$word") ;;
        esac
    done < <(_gnomon_words "$place")
    [[ ${COMPREPLY[0]-} != *[=.] ]] || compopt -o nospace 2>/dev/null
    return 0
}

complete -F _gnomon gnomon
