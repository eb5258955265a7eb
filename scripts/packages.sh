# Shared by the scripts: the system packages that each job needs, and how to install them.

BUILD_PACKAGES="build-essential pkg-config libasound2-dev libudev-dev libxcb1-dev libxcb-shape0-dev libxcb-xfixes0-dev libxkbcommon-dev"
WINDOW_PACKAGES="libgl1 libegl1 libglx-mesa0 libgl1-mesa-dri libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1"
TEST_PACKAGES="xvfb openbox xdotool imagemagick procps python3 python3-venv"

# Installs those of the named Debian packages that are missing. Other systems are left alone.
install_missing() {
    if ! command -v cargo >/dev/null; then
        echo "Rust is not installed. Get it from https://rustup.rs and run this again." >&2
        exit 2
    fi
    command -v dpkg-query >/dev/null || return 0
    local missing=() package sudo=()
    for package in "$@"; do
        dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing system packages: ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Installs Rust's standard library for a target, if that is missing.
add_target() {
    [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1" >&2
}
