# The parser is held to zsh as well as to bash.
command -v zsh >/dev/null || apt_needs zsh
