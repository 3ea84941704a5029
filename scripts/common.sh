# Shared by the game scripts, which set $root to the top of the repository first.

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

game_names() {
    awk '/^[a-z]/ { print $1 }' "$root/golf/games.txt"
}

# Sets $game, $budget, $budget_on and $flags from the game's line in golf/games.txt.
load_game() {
    while read -r game budget budget_on flags; do
        case $game in '#'* | '') continue ;; "$1") return ;; esac
    done <"$root/golf/games.txt"
    fail "there is no game '$1'; the games are: $(game_names | xargs)"
}

# Stops if $game cannot run on this machine.
require_platform() {
    [ "$game" = bare ] || return 0
    host=$("${RUSTC:-rustc}" -vV | sed -n 's/^host: //p')
    [ "$host" = x86_64-unknown-linux-gnu ] ||
        fail "bare is an x86-64 Linux executable that makes its own system calls, so it needs" \
            "the x86_64-unknown-linux-gnu toolchain, and this one is $host. The other games run here."
}

target_folder() {
    cargo metadata --no-deps --format-version 1 --manifest-path "$root/Cargo.toml" |
        sed 's/.*"target_directory":"\([^"]*\)".*/\1/'
}

size_of() {
    echo $(($(wc -c <"$1")))
}

# Makes standard input the content of a file. An unchanged file keeps its date, so cargo
# does not rebuild, and a parallel run never sees half a file.
update_file() {
    cat >"$1.$$"
    if cmp -s "$1.$$" "$1"; then rm "$1.$$"; else mv "$1.$$" "$1"; fi
}
