# Built from the root of the repository: docker build -f docs/deploy/Dockerfile .
FROM debian:13-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --shell /usr/sbin/nologin openphase \
    && install -d -m 700 -o openphase -g openphase /data

COPY . /src
RUN python3 -m venv /opt/openphase \
    && /opt/openphase/bin/pip install --no-cache-dir "/src[postgres,redis]"

ENV PATH=/opt/openphase/bin:/usr/bin:/bin OPENPHASE_DATA_DIR=/data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
# The first start after an upgrade migrates the database, which can take minutes.
HEALTHCHECK --start-period=10m --timeout=10s \
    CMD ["python3", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
CMD ["openphase", "serve", "--host", "0.0.0.0"]
