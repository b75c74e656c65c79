#!/bin/sh
# `pdfmill` in the image. Started as root, it first becomes the owner of the input folder, so that
# files belong to the host's user with no ids to look up.
set -eu
program=/opt/pdfmill/bin/pdfmill
[ "$(id -u)" = 0 ] || exec "$program" "$@"

user=$(stat -c %u /data/input)
group=$(stat -c %g /data/input)
groups=$group
[ ! -S /var/run/docker.sock ] || groups=$groups,$(stat -c %g /var/run/docker.sock)

# Docker makes a missing folder root's, and a new volume the image's user's.
find /data -maxdepth 1 -type d \( -user root -o -name .pdfmill \) ! -user "$user" \
    -exec chown "$user:$group" {} +
exec setpriv --reuid "$user" --regid "$group" --groups "$groups" --no-new-privs "$program" "$@"
