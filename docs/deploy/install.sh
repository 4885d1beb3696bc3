#!/bin/sh
# Installs the Openphase in this clone as a site with https, or upgrades the one that is installed.
# For Debian 12 or 13, or Ubuntu 24.04 or later. As root: docs/deploy/install.sh play.example.org
set -eu
umask 022
export LC_ALL=C.UTF-8 DEBIAN_FRONTEND=noninteractive PATH="/usr/sbin:/usr/bin:/sbin:/bin"

deploy=$(cd "$(dirname "$0")" && pwd)
home=/var/lib/openphase
program=/opt/openphase # A link to the release in use.
releases=/opt/openphase-releases
extras=/etc/openphase-requirements.txt # Other libraries, such as a storage backend.
caddyfile=/etc/caddy/Caddyfile

stop() {
  echo "$*" >&2
  exit 1
}

# Shows what a command printed only if it fails.
quietly() {
  said=$("$@" 2>&1) && return
  echo "$said" | tail -n 20 >&2
  return 1
}

as_site() { (cd "$home" && runuser -u openphase -- "$@"); }

read_arguments() {
  host="" checks_name=yes
  for word in "$@"; do
    case $word in
      --skip-name-check) checks_name="" ;;
      *) host=$(echo "$word" | sed -E 's|^https?://||I; s|[./]+$||; s|.*|\L&|') ;;
    esac
  done
  [ -n "$host" ] || stop "Give the site's name, like this: $0 play.example.org"
  echo "$host" | grep -Eqx '([[:alnum:]]([[:alnum:]-]*[[:alnum:]])?\.)+[[:alpha:]][[:alnum:]-]+' ||
    stop "'$host' is not a host name: https needs one such as play.example.org, and not an address."
}

check_system() {
  [ "$(id -u)" = 0 ] || stop "This must run as root: put sudo before it."
  [ -f "$deploy/../../pyproject.toml" ] || stop "This script must stay in a clone of Openphase: run it from there."
  # shellcheck source=/dev/null
  system=$(. /etc/os-release && echo "$ID ${VERSION_ID:-}")
  case $system in
    "debian 1"[2-9] | "ubuntu 2"[4-9].* | "ubuntu 3"?.*) ;;
    *) stop "This needs Debian 12 or 13, or Ubuntu 24.04 or later, and not $system: use compose.yaml instead." ;;
  esac
  [ -d /run/systemd/system ] || stop "systemd is not running here, as in most containers: use compose.yaml instead."
}

check_name() {
  named=$(getent ahosts "$host" | awk '{ print $1 }' | sort -u)
  [ -n "$named" ] ||
    stop "$host leads nowhere yet: give it an A record with this server's address, wait a few minutes, and run this again."
  own=$(hostname -I | tr ' ' '\n')
  for address in $named; do
    if echo "$own" | grep -qFx "$address" || echo "$address" | grep -Eq '^(127\.|::1$)'; then return; fi
  done
  # Behind a provider's NAT the server does not know its public address, so there is nothing to compare.
  private='^(10\.|192\.168\.|172\.(1[6-9]|2[0-9]|3[01])\.|100\.(6[4-9]|[7-9][0-9]|1[01][0-9]|12[0-7])\.)|:|^$'
  public=$(echo "$own" | grep -Ev "$private" | head -n 1)
  [ -z "$public" ] ||
    stop "$host leads to $(echo "$named" | head -n 1), but this server is $public: correct its A record, or add --skip-name-check if that is meant."
}

# Takes a port, and the only program that may have it.
check_port() {
  holder=$(ss -Hltnp "sport = :$1" | sed -nE '1s/.*users:\(\("([^"]*)".*/\1/p')
  [ -z "$holder" ] || [ "$holder" = "$2" ] || stop "Port $1 is taken by $holder: stop that program, and run this again."
}

check_ports() {
  check_port 80 caddy
  check_port 443 caddy
  systemctl -q is-active openphase || check_port 8000 ""
  if command -v ufw >/dev/null && ufw status | grep -q 'Status: active'; then
    ufw status | grep -Eq '443|Full|Secure' ||
      stop "The firewall keeps visitors out: run 'ufw allow 80,443/tcp', and then this again."
  fi
}

installed_host() {
  [ ! -f "$home/.env" ] || sed -nE 's|^OPENPHASE_PUBLIC_URL=https?://([^/[:space:]]*).*|\1|p' "$home/.env"
}

# Whether Caddy's file is missing, as its package left it, or as this script wrote it.
may_write_caddyfile() {
  [ -f "$caddyfile" ] || return 0
  sum=$(md5sum <"$caddyfile" | cut -d ' ' -f 1)
  { dpkg-query -W -f '${Conffiles}' caddy && cat "$releases/Caddyfile.md5"; } 2>/dev/null | grep -q "$sum"
}

check_caddyfile() {
  may_write_caddyfile || { grep -qF "$host" "$caddyfile" && grep -q ':8000' "$caddyfile"; } ||
    stop "$caddyfile has been edited, and does not serve $host: add '$host { reverse_proxy 127.0.0.1:8000 }' to it, on three lines, and run this again."
}

# The commands below read only .env, so a unit with settings of its own would run another site than they do.
check_unit() {
  systemctl cat openphase >/dev/null 2>&1 || return 0
  own=$(systemctl cat openphase | grep -E '^(Environment|EnvironmentFile|ExecStart|User|WorkingDirectory)=' |
    grep -vxFf "$deploy/openphase.service" | cut -d = -f 1 | head -n 1)
  [ -z "$own" ] ||
    stop "The unit openphase.service has its own $own line: move its settings to $home/.env, or upgrade by hand as docs/hosting.md says."
}

install_packages() {
  echo "Installing Caddy and Python."
  # A new server is often still installing its own updates.
  for _ in 1 2 3 4 5 6; do
    if quietly apt-get update; then break; fi
    sleep 10
  done
  quietly apt-get -o DPkg::Lock::Timeout=300 install -y ca-certificates caddy curl python3-venv ||
    stop "The system's packages could not be installed: see the lines above."
  host=$(python3 -c 'import sys; print(sys.argv[1].encode("idna").decode())' "$host")
}

# The running release is not touched, so a failure here leaves the site as it was.
build_release() {
  echo "Installing Openphase. This takes a minute or two."
  mkdir -p "$releases"
  release=$(mktemp -d "$releases/$(date +%Y%m%d)-XXXX")
  chmod 755 "$release"
  set -- "$deploy/../..[postgres,redis]"
  [ ! -f "$extras" ] || set -- "$@" -r "$extras"
  if ! { quietly python3 -m venv "$release" && quietly "$release/bin/pip" install --no-cache-dir "$@"; }; then
    rm -rf "$release"
    stop "Openphase could not be installed, and no site was changed: see the lines above."
  fi
}

make_home() {
  id openphase >/dev/null 2>&1 || useradd --system --home-dir "$home" --shell /usr/sbin/nologin openphase
  install -d -m 700 -o openphase -g openphase "$home"
  [ -f "$home/.env" ] || install -m 600 -o openphase -g openphase /dev/null "$home/.env"
}

switch_release() {
  [ ! -f /etc/systemd/system/openphase.service ] || systemctl stop openphase
  if ! as_site "$release/bin/openphase" migrate; then
    rm -rf "$release"
    [ ! -e "$program" ] || systemctl start openphase
    stop "The new release cannot start, so any earlier one is running again: see the line above."
  fi
  [ ! -e "$program" ] || touch "$program"
  [ -L "$program" ] || [ ! -d "$program" ] || mv "$program" "$releases/$(date +%Y%m%d)-by-hand"
  ln -sfn "$release" "$program"
  # An earlier release is kept for as long as the copy of the database that it can open.
  find "$releases" -mindepth 1 -maxdepth 1 -type d -mtime +30 -exec rm -rf {} +
}

start_site() {
  if [ "$(installed_host)" != "$host" ]; then
    as_site sed -i '/^OPENPHASE_PUBLIC_URL=/d' .env
    printf '\nOPENPHASE_PUBLIC_URL=https://%s\n' "$host" >>"$home/.env"
  fi
  install -b -m 644 "$deploy/openphase.service" /etc/systemd/system/
  install -m 755 "$deploy/as-the-site.sh" /usr/local/sbin/openphase
  if may_write_caddyfile; then
    sed "s/play.example.org/$host/" "$deploy/Caddyfile" >"$caddyfile"
    md5sum <"$caddyfile" >"$releases/Caddyfile.md5"
  fi
  systemctl daemon-reload
  systemctl -q enable --now openphase caddy
  systemctl reload caddy
}

# Takes a number of tries, two seconds apart, and curl's arguments.
answers() {
  tries=$1
  shift
  curl -fs -o /dev/null --noproxy '*' --max-time 10 --retry "$tries" --retry-delay 2 --retry-all-errors "$@"
}

report() {
  answers 30 http://127.0.0.1:8000/healthz || stop "The site has not started: 'journalctl -u openphase' says why."
  link=$(as_site "$program/bin/openphase" owner_link)
  echo "Waiting for the certificate."
  # Caddy answers only once it has one. Whose it is does not matter here: a local name gets Caddy's own.
  if ! answers 45 --insecure --resolve "$host:443:127.0.0.1" "https://$host/healthz"; then
    stop "Openphase is installed, but $host has no certificate yet: check that the name leads here and that your provider's firewall lets ports 80 and 443 in, and run this again."
  fi
  echo "$("$program/bin/openphase" --version) is running at https://$host/"
  [ -z "$link" ] || echo "Open this link to create the owner's account, or to restore a backup: $link"
}

read_arguments "$@"
check_system
if [ -n "$checks_name" ] && [ "$(installed_host)" != "$host" ]; then check_name; fi
check_ports
check_caddyfile
check_unit
install_packages
build_release
make_home
switch_release
start_site
report
