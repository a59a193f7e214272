# The real gh, and the schema that the fake GitHub executes its queries on.
command -v gh >/dev/null || apt_needs gh
command -v ssh >/dev/null || apt_needs openssh-client
npm install --prefix tools/github --no-audit --no-fund --silent
