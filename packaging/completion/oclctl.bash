# Bash completion for oclctl. Candidates come from files, so they never pass through compgen -W, which expands.
# shellcheck shell=bash

_oclctl() {
    local words=() kind word i
    # Bash has split --root=DIR and 1002:67df into three words each.
    for ((i = 0; i <= COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]#[\"\']}
        word=${word%[\"\']}
        if ((i > 1)) && [[ $word == [=:] || ${COMP_WORDS[i - 1]} == [=:] ]]; then
            words[-1]+=${word//\\/}
        else
            words+=("${word//\\/}")
        fi
    done
    # Only what follows the last split gets replaced.
    local kept=${words[-1]%"${words[-1]##*[=:]}"}
    COMPREPLY=()
    {
        read -r kind
        while IFS=$'\t' read -r word _; do
            printf -v word %q "${word#"$kept"}"
            COMPREPLY+=("$word")
        done
    } < <("${1/#\~\//$HOME/}" __complete "${words[@]}" 2>/dev/null)
    case $kind in
    files) compopt -o default ;;
    directories) compopt -o dirnames ;;
    users) mapfile -t COMPREPLY < <(compgen -u -- "${words[-1]#"$kept"}") ;;
    esac
}

complete -F _oclctl oclctl
