# The programs that the tests need, and a PostgreSQL and a Redis of their own.

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# PostgreSQL refuses to run as root.
as_database_owner() { if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi; }

install_programs() {
  local packages=(
    caddy chromium chromium-headless-shell epubcheck fonts-liberation gettext git postgresql
    python3-pip python3-venv redis-server shellcheck
  )
  command -v npx >/dev/null || packages+=(npm) # For Biome. Debian's would clash with a Node from elsewhere.
  if [ "$(dpkg-query -W -f '${Status}\n' "${packages[@]}" 2>/dev/null | grep -c 'ok installed')" != "${#packages[@]}" ]; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}" >/dev/null
  fi
}

free_port() {
  python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# Takes a scratch folder. Sets TEST_POSTGRES_URL and TEST_REDIS_URL.
start_services() {
  local port
  postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
  postgres_data="$1/postgres"
  chmod 711 "$1"
  mkdir "$postgres_data"
  [ "$(id -u)" != 0 ] || chown postgres "$postgres_data"
  as_database_owner "$postgres_bin/initdb" -D "$postgres_data" -U postgres -A trust -E UTF8 --locale C.UTF-8 >/dev/null
  port=$(free_port)
  as_database_owner "$postgres_bin/pg_ctl" start -s -w -D "$postgres_data" -l "$postgres_data/log" \
    -o "-h 127.0.0.1 -p $port -k $postgres_data -c fsync=off"
  export TEST_POSTGRES_URL="postgres://postgres@127.0.0.1:$port/postgres"

  port=$(free_port)
  redis-server --bind 127.0.0.1 --port "$port" --save '' --dir "$1" >"$1/redis.log" &
  redis_pid=$!
  export TEST_REDIS_URL="redis://127.0.0.1:$port/0"
}

stop_services() {
  [ -z "${redis_pid:-}" ] || kill "$redis_pid" || true
  [ -z "${postgres_data:-}" ] || as_database_owner "$postgres_bin/pg_ctl" stop -s -m immediate -D "$postgres_data" || true
}
