# shellcheck shell=bash
# For bash and zsh. From the last word, which is being typed, and those before it, this sets
# `place` for _gnomon_words, and `rest` to the end of the word that is to be completed.
_gnomon_find_place() {
    local command=gnomon previous key
    [ $# -lt 2 ] || command=$1
    if [ $# -gt 2 ] && [[ $2 != -* ]] && _gnomon_words "$1 $2" >/dev/null; then
        command="$1 $2"
    fi
    rest=
    for key; do previous=$rest rest=$key; done
    if [[ $rest == --*=* ]]; then
        previous=${rest%%=*} rest=${rest#*=}
    fi
    place="$command $previous"
    if [[ $previous != -* ]] || ! _gnomon_words "$place" >/dev/null; then
        place=$command
        [[ $rest != -* ]] || place="$command options"
        return
    fi
    key=
    if [[ $previous == --set || $previous == --sweep || $previous == -s ]]; then
        if [[ ${rest%%=*} == *.[0-9]*.* ]]; then
            key=${rest%%.*}. rest=${rest#*.*.} place=$key
        fi
        if [[ $rest == *=* ]]; then
            place=$key${rest%%=*}= rest=${rest#*=}
        fi
    fi
    [[ $(_gnomon_words "$place") == '<'* ]] || rest=${rest##*,}
}
