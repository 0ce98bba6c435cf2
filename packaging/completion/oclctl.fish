# Fish completion for oclctl.

function __oclctl_complete
    set -l before (commandline --current-process --tokenize --cut-at-cursor)
    set -l token (commandline --current-token --cut-at-cursor)
    set -l typed (string unescape -- "$token")
    set -l lines ($before[1] __complete $before "$typed" 2>/dev/null)
    set -l option (string match --regex -- '^--[^=]*=' "$token")
    set -l value (string replace --regex -- '^--[^=]*=' '' "$token")
    switch "$lines[1]"
        case files
            string join \n -- "$option"(__fish_complete_path "$value")
        case directories
            string join \n -- "$option"(__fish_complete_directories "$value")
        case users
            string join \n -- "$option"(__fish_complete_users)
        case words
            string join \n -- $lines[2..]
    end
end

complete --command oclctl --no-files --arguments '(__oclctl_complete)'
