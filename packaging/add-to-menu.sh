#!/bin/sh
# Puts this bundle, where it lies, into the user's menu of applications and into ~/.local/bin.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$HOME/.local/bin" "$data/applications" "$data/icons/hicolor/scalable/apps"
ln -sf "$here/desktop-cir" "$HOME/.local/bin/desktop-cir"
cp "$here/desktop-cir.svg" "$data/icons/hicolor/scalable/apps/"
{
    grep -v '^Exec=' "$here/desktop-cir.desktop"
    printf 'Exec="%s" %%f\n' "$HOME/.local/bin/desktop-cir"
} >"$data/applications/desktop-cir.desktop"
echo "Desktop CIR is in the menu."
