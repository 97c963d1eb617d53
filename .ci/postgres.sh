# Sourced by .ci/run. Provides PostgreSQL, PgBouncer and nginx, which the tests start for themselves on loopback.

postgres_bin() {
  find /usr/lib/postgresql -path '*/bin/initdb' -printf '%h\n' 2>/dev/null | sort -V | tail -n 1 || true
}

missing_packages=()
[ -n "$(postgres_bin)" ] || missing_packages+=(postgresql)
[ -x /usr/sbin/pgbouncer ] || missing_packages+=(pgbouncer)
command -v openssl >/dev/null || missing_packages+=(openssl)
[ -x /usr/sbin/nginx ] || missing_packages+=(nginx)
if [ "${#missing_packages[@]}" -gt 0 ]; then
  apt_install "${missing_packages[@]}"
fi

# With these set, a missing program fails the tests instead of skipping them.
POSTGRES_BIN="$(postgres_bin)"
export POSTGRES_BIN="${POSTGRES_BIN:?PostgreSQL was not installed}"
export PGBOUNCER_BIN=/usr/sbin/pgbouncer
export NGINX_BIN=/usr/sbin/nginx
