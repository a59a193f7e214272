# Part of `run`, for the events that begin a session, a turn or a slash command. It has the
# environment built if that is due, and sets `notice` to what the person should be told.
# shellcheck shell=sh disable=SC2154

event=$1
root=${0%/hooks/run}
# Each mark in this folder stands for something that need not be done again.
marks=$data/marks
session=${CLAUDE_CODE_SESSION_ID:-$PPID}
NO_UV=3

is_due() {
  # A build that failed is not tried again on every prompt.
  [ "$event" = UserPromptSubmit ] && [ -e "$marks/$session.failed" ] && return 1
  [ -x "$python" ] || return 0
  # A session that began before an update must not bring the old version back.
  [ -e "$root/.orphaned_at" ] && return 1
  # An install or an update in a running session fires no SessionStart.
  [ "$event" = SessionStart ] || [ ! -e "$marks/${root##*/}.built" ]
}

build() {
  # A client that was started from a desktop has a short PATH.
  uv=$(PATH=$PATH:$HOME/.local/bin:$HOME/.cargo/bin:/opt/homebrew/bin && command -v uv)
  set -- "$root/hooks/build.py" "$data" "$uv"
  if [ -x "$python" ]; then
    "$python" -IS "$@"
  elif [ -n "$uv" ]; then
    "$uv" run --quiet --directory "$root" --script "$@"
  else
    return $NO_UV
  fi
}

# tell_once MARK TEXT. A slash command was asked, so it always gets the answer.
tell_once() {
  if mkdir "$marks/$1" 2>/dev/null || [ "$event" = UserPromptExpansion ]; then
    notice=$2
  fi
}

prepare() {
  mkdir -p "$marks"
  build </dev/null >"$data/build.log" 2>&1
  status=$?
  if [ -x "$python" ]; then
    state="ClaudeNext could not update, and runs as it did before"
  else
    state="ClaudeNext is off, and enforces nothing"
  fi
  case $status in
  0)
    rm -rf "$marks"/*.failed "$marks"/*.no-uv
    mkdir -p "$marks/${root##*/}.built"
    [ "$event" = UserPromptExpansion ] || tell_once welcomed "ClaudeNext is on. Try \
/claudenext:status or /claudenext:panel. For the claudenext command, add $data/bin to your PATH."
    ;;
  "$NO_UV")
    tell_once "$session.no-uv" "$state: it needs uv. Install that \
(https://docs.astral.sh/uv/), and your next prompt sets ClaudeNext up."
    ;;
  *)
    tell_once "$session.failed" "$state: its Python environment could not be built, which needs \
the network. Once you are online, run /claudenext:doctor. The details are in $data/build.log."
    ;;
  esac
}

# Without Python there is no shim to pass the notice on.
say_directly() {
  text=$(printf '%s' "$notice" | sed 's/[\\"]/\\&/g')
  if [ "$event" = UserPromptExpansion ]; then
    printf '{"decision":"block","reason":"%s"}\n' "$text"
  else
    printf '{"systemMessage":"%s"}\n' "$text"
  fi
}

is_due && prepare
[ -x "$python" ] || [ -z "$notice" ] || say_directly
