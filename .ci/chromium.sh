# Sourced by .ci/run. Provides Chromium for the tests of MCP Apps, and zdump's data for those of time zones.

if ! command -v chromium >/dev/null || [ ! -e /usr/share/zoneinfo/UTC ]; then
  apt_install chromium tzdata
fi

# With this set, a missing browser fails the tests instead of skipping them.
CHROMIUM="$(command -v chromium)"
export CHROMIUM
