# docker build -t sibila .
# docker build -t pulso --target pulso .
# docker build --target packages --output build/packages .

FROM debian:12-slim AS build
WORKDIR /src/sibila
COPY scripts/setup.sh scripts/
RUN ["bash", "-ec", "source scripts/setup.sh; install \"${BUILD_PACKAGES[@]}\" \"${PACKAGING_PACKAGES[@]}\""]
COPY . .
# What Pulso reports at /api/info.
ARG SOURCE_COMMIT
# Releases give --tuned.
ARG PACKAGE_OPTION
RUN --mount=type=cache,target=/root/.cache/ccache ./dev package "$PACKAGE_OPTION"

FROM scratch AS packages
COPY --from=build /src/sibila/build/packages /

FROM debian:12-slim AS cqlsh
COPY tests/requirements.txt /
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3-venv \
    && python3 -m venv /opt/cqlsh \
    && /opt/cqlsh/bin/pip install --no-cache-dir --constraint /requirements.txt cqlsh

FROM debian:12-slim AS installed
# 999 owns the cassandra image's volumes, and group 1000 may read Render's secret files.
RUN --mount=from=packages,target=/packages \
    groupadd --gid 999 sibila && useradd --uid 999 --gid 999 --home-dir /var/lib/sibila sibila \
    && groupadd --gid 1000 pulso && useradd --uid 998 --gid 1000 --home-dir /var/lib/pulso pulso \
    && apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl /packages/*.deb \
    && rm -rf /var/lib/apt/lists/*
ENV LANG=C.UTF-8

FROM installed AS pulso
COPY packaging/docker/pulso-entrypoint.sh /usr/local/bin/docker-entrypoint.sh
ENV PULSO_LISTEN=0.0.0.0 PORT=8080
USER 998:1000
WORKDIR /var/lib/pulso
VOLUME /var/lib/pulso
EXPOSE 8080
HEALTHCHECK --interval=5s CMD ["sh", "-c", "curl -fsS http://127.0.0.1:$PORT/health"]
ENTRYPOINT ["docker-entrypoint.sh"]

FROM installed AS sibila
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3 \
    && rm -rf /var/lib/apt/lists/* \
    && ln -s /opt/cqlsh/bin/cqlsh /usr/local/bin/cqlsh \
    && install -d -m 1777 -o sibila -g sibila /var/lib/cassandra
COPY --from=cqlsh /opt/cqlsh /opt/cqlsh
COPY packaging/docker/sibila-entrypoint.sh /usr/local/bin/docker-entrypoint.sh
# cqlsh writes to its home, whichever user the container is given.
ENV HOME=/tmp SIBILA_ADMIN_PORT=9180
# The entry script gives this to the user sibila, and becomes that user.
VOLUME /var/lib/cassandra
EXPOSE 9042
HEALTHCHECK --interval=2s --start-period=10m \
    CMD ["sh", "-c", "curl -fsS http://${SIBILA_LISTEN:-${CASSANDRA_RPC_ADDRESS:-127.0.0.1}}:$SIBILA_ADMIN_PORT/ready"]
ENTRYPOINT ["docker-entrypoint.sh"]
