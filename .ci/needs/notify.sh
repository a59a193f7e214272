# A real ntfy server, which Debian 12 lacks. Without micromamba, the tests that need it say so.
if [[ ! -x .tools/ntfy/bin/ntfy ]] && command -v micromamba >/dev/null; then
  micromamba create --yes --quiet --prefix "$PWD/.tools/ntfy" --override-channels --channel conda-forge ntfy=2.21
fi
