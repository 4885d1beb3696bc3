# Openphase behind Caddy. Beside this file, `.env` names the site, and may hold any other setting:
#   SITE_HOST=play.example.org
# For PostgreSQL, Redis and a second process, add these there too:
#   COMPOSE_PROFILES=postgres
#   POSTGRES_PASSWORD=<letters and digits>
name: openphase

x-site: &site
  build:
    context: ../..
    dockerfile: docs/deploy/Dockerfile
  restart: unless-stopped
  init: true # So that a stop is heeded during the start too, and dead children are reaped.
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data"]
  env_file:
    - path: .env
      required: false
  environment:
    OPENPHASE_PUBLIC_URL: https://${SITE_HOST:?put SITE_HOST=play.example.org in docs/deploy/.env}
    # The port is not published, so only Caddy reaches it.
    OPENPHASE_TRUSTED_PROXIES: ${OPENPHASE_TRUSTED_PROXIES:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
    DATABASE_URL: ${DATABASE_URL:-${COMPOSE_PROFILES:+postgres://openphase:${POSTGRES_PASSWORD:-}@postgres/openphase}}
    REDIS_URL: ${REDIS_URL:-${COMPOSE_PROFILES:+redis://redis/0}}
  depends_on:
    postgres: { condition: service_healthy, required: false }
    redis: { condition: service_started, required: false }

services:
  site: *site

  caddy:
    image: caddy:2
    restart: unless-stopped
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      SITE_HOST: ${SITE_HOST}
      SITE_PROCESSES: site:8000${COMPOSE_PROFILES:+ second:8000}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  second:
    <<: *site
    profiles: [postgres]

  postgres:
    image: postgres:17
    profiles: [postgres]
    restart: unless-stopped
    environment:
      POSTGRES_USER: openphase
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=openphase]
      interval: 5s
      retries: 20

  redis:
    image: redis:7
    profiles: [postgres]
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data: # The whole site, with its backups.
  certificates:
  postgres:
