#!/usr/bin/env bash
# Runs a command with its temporary folder on a volume that ignores letter case: volume.sh exfat|zfs COMMAND...
# Start it as root in namespaces of its own, whose end also ends the driver: unshare --mount --pid --kill-child --mount-proc
set -euo pipefail
PATH="$PATH:/usr/sbin"

# In memory, and private, like the socket and the lock of ZFS.
mount --types tmpfs tmpfs /run
mkdir -p /run/volume /run/lock
truncate --size 512M /run/image

if [ "$1" = exfat ]; then
  mkfs.exfat --cluster-size 4K /run/image >/dev/null
  # With loop, mount frees the device again.
  mount --types exfat-fuse --options loop /run/image /run/volume >/dev/null
else
  zfs-fuse --no-daemon --no-kstat-mount --fuse-attr-timeout 0 --fuse-entry-timeout 0 &>/dev/null &
  timeout 20 sh -c 'until zpool list >/dev/null 2>&1; do sleep 0.1; done'
  # Like the APFS of macOS, this one also ignores Unicode form.
  zpool create -o cachefile=none -m /run/volume -O casesensitivity=insensitive -O normalization=formD volume /run/image >/dev/null
fi

shift
TMPDIR=/run/volume "$@"
