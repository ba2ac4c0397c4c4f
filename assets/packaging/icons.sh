#!/usr/bin/env bash
# Renders assets/icon.svg in each system's format. Needs Debian's librsvg2-bin, icoutils and icnsutils.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

rsvg-convert --width 256 --output icon.png icon.svg

for size in 16 24 32 48 64; do
  rsvg-convert --width "$size" --output "$work/windows-$size.png" icon.svg
done
icotool --create --output packaging/icon.ico "$work"/windows-*.png --raw icon.png

# macOS icons leave a tenth of their width clear on each side.
for size in 16 32 128 256 512 1024; do
  margin=$((size / 10))
  rsvg-convert --page-width "$size" --page-height "$size" --left "$margin" --top "$margin" \
    --width $((size - 2 * margin)) --output "$work/macos-$size.png" icon.svg
done
png2icns packaging/icon.icns "$work"/macos-*.png
