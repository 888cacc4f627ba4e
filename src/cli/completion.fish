function _gnomon
    set -l words (commandline -opc)[2..]
    set -l whole (commandline -ct | string trim -l -c '\'"')
    set -l rest "$whole"
    set -l previous "$words[-1]"
    set -l command gnomon
    set -q words[1]; and set command $words[1]
    if string match -qr -- '^[^-]' "$words[2]"; and _gnomon_words "$words[1..2]" >/dev/null
        set command "$words[1..2]"
    end
    if set -l parts (string match -r -- '^(--[^=]*)=(.*)' $rest)
        set previous $parts[2]
        set rest $parts[3]
    end

    set -l place "$command $previous"
    if string match -q -- '-*' $previous; and _gnomon_words $place >/dev/null
        set -l list ''
        if contains -- $previous --set --sweep -s
            if set -l parts (string match -r -- '^(\w+\.)\d+\.(.*)' $rest)
                set list $parts[2]
                set place $list
                set rest $parts[3]
            end
            if set -l parts (string match -r -- '^([^=]*=)(.*)' $rest)
                set place $list$parts[2]
                set rest $parts[3]
            end
        end
        _gnomon_words $place | string match -q '<*'; or set rest (string replace -r -- '.*,' '' $rest)
    else if string match -q -- '-*' $rest
        set place "$command options"
    else
        set place $command
    end

    set -l lines (_gnomon_words $place)
    switch "$lines[1]"
        case '<file>*'
            set lines (__fish_complete_path $rest)
        case '<folder>*'
            set lines (__fish_complete_directories $rest)
    end
    set -l kept (string sub -l (math (string length -- "$whole") - (string length -- "$rest")) -- "$whole")
    for line in $lines
        printf '%s\n' "$kept$line"
    end
end

complete -c gnomon -f -a '(_gnomon)'
