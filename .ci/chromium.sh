# Sourced by .ci/run. Provides Chromium for the tests of MCP Apps, and zdump's data for those of time zones.

if ! command -v chromium >/dev/null || [ ! -e /usr/share/zoneinfo/UTC ]; then
  as_root=()
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -q
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends chromium tzdata
fi

# With this set, a missing browser fails the tests instead of skipping them.
CHROMIUM="$(command -v chromium)"
export CHROMIUM
