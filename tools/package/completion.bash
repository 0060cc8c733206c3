# Bash completion for fresnel. The options come from its own --help, so the two cannot differ.

_fresnel_offer() {
  local match
  while IFS= read -r match; do COMPREPLY+=("$match"); done < <(compgen "$@")
}

_fresnel() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=() i
  COMPREPLY=()
  if [ "$word" = = ]; then word=; fi
  if [ "$previous" = = ]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
  for ((i = 1; i < COMP_CWORD; i++)); do
    case ${COMP_WORDS[i]} in
    bench | compare | heap | inspect) command=("${COMP_WORDS[i]}") ;;
    *.image | eval | st | test | save | repl | serve | sketch | *-image) return ;;
    esac
  done
  if [ "$previous" = --tier ]; then
    _fresnel_offer -W "interpreter baseline optimizing" -- "$word"
  elif [ "$previous" = inspect ]; then
    _fresnel_offer -W "$(pgrep -x 'fresnel|pharo')" -- "$word"
  elif [ "$COMP_CWORD" -gt 2 ] && [ "${COMP_WORDS[COMP_CWORD - 2]}" = inspect ]; then
    _fresnel_offer -W "stacks stats metrics profile heap" -- "$word"
  elif [[ $word == -* ]]; then
    _fresnel_offer -W "$("$1" "${command[@]}" --help | grep -o -e '--[a-zA-Z-]\{2,\}')" -- "$word"
  elif [ ${#command[@]} = 0 ]; then
    _fresnel_offer -W "eval st test save repl serve sketch build-image check-image inspect heap bench compare" -- "$word"
    _fresnel_offer -f -X '!*.image' -- "$word"
  fi
}

complete -o default -F _fresnel fresnel
