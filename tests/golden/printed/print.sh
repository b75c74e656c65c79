#!/usr/bin/env bash
# Prints each source with three real producers. Needs pandoc, LibreOffice, Chromium and TeX.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
browser=(chromium --headless --disable-background-networking --no-pdf-header-footer)
((EUID)) || browser+=(--no-sandbox)

for source in *.source.md; do
    name=${source%.source.md}
    pandoc "$source" -o "$work/$name-writer.docx"
    soffice "-env:UserInstallation=file://$work/office" --headless --convert-to pdf "$work/$name-writer.docx"
    pandoc "$source" --standalone --metadata pagetitle="$name" -o "$work/page.html"
    "${browser[@]}" --user-data-dir="$work/browser" --print-to-pdf="$name-chromium.pdf" "$work/page.html"
    pandoc "$source" -o "$name-latex.pdf"
done
