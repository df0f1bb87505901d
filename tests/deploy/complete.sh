#!/usr/bin/env bash
# complete.sh SHELL PREFIX LINE: prints what LINE's last word becomes on Tab, in a real shell.
set -euo pipefail
export share=$2/share line=$3

if [[ $1 == fish ]]; then
  # shellcheck disable=SC2016
  fish --no-config -c 'set fish_complete_path $share/fish/vendor_completions.d; complete -C $line' |
    cut -f 1
  exit
fi

# bash and zsh complete only at a terminal, which zsh's zpty lends. The program is a function there.
export program=${line%% *} shell=$1
timeout 60 zsh -f -s <<'SCRIPT'
zmodload zsh/zpty
export TERM=dumb HISTFILE=/dev/null
if [[ $shell == bash ]]; then
  zpty terminal bash --norc -i
  zpty -w terminal 'source "$share/bash-completion/completions/$program"'
else
  zpty terminal zsh -f -i
  zpty -w terminal 'fpath+=($share/zsh/*(/)); autoload compinit; compinit -D -u'
fi
zpty -w terminal "function $program { echo \"\$((6 * 7))<\${@: -1}>\"; }"
zpty -w terminal "$line"$'\t'
zpty -r terminal output '*42<*>*'
zpty -d terminal
print -r -- ${${output##*42<}%%>*}
SCRIPT
