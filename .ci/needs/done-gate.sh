# The gate is held to real runs of Go's and Rust's tests.
command -v go >/dev/null || apt_needs golang-go
command -v cargo >/dev/null || apt_needs cargo gcc libc6-dev
