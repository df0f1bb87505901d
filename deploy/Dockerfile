# From the project's root: docker build --file deploy/Dockerfile --tag pairgate:0.1.0 .
# Pinned Debian packages would hold back security updates.
# hadolint global ignore=DL3008
FROM debian:12-slim AS package
WORKDIR /source
COPY . .
RUN apt-get update \
    && apt-get install --yes --no-install-recommends dpkg-dev file \
    && ./dev build -DPAIRGATE_TESTS=OFF \
    && cpack --config build/CPackConfig.cmake -B /package \
    && rm -rf /var/lib/apt/lists/*

FROM golang:1.26-bookworm AS probe
RUN CGO_ENABLED=0 go install github.com/grpc-ecosystem/grpc-health-probe@v0.4.63

FROM debian:12-slim
# The user has a fixed number, so that volumes outlive the image.
RUN --mount=from=package,source=/package,target=/package \
    groupadd --gid 10001 pairgate \
    && useradd --no-log-init --uid 10001 --gid pairgate --home-dir /var/lib/pairgate \
        --shell /usr/sbin/nologin pairgate \
    && install -d -m 700 -o pairgate -g pairgate /var/lib/pairgate /var/lib/pairgate-toll \
        /var/lib/pairgate-state \
    && apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates /package/*.deb \
    && rm -rf /var/lib/apt/lists/*
COPY --from=probe /go/bin/grpc-health-probe /usr/local/bin/

USER 10001:10001
# The state folder, /var/lib/pairgate-state, is not declared: a nameless volume would be lost with
# its container, and the wrapping key with it. Without a volume there, the server makes no key.
VOLUME /var/lib/pairgate
EXPOSE 50051 9464
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s \
    CMD ["grpc-health-probe", "-addr=127.0.0.1:50051", "-tls", "-tls-no-verify", "-service=pairgate.Replica"]
ENTRYPOINT ["pairgated", "--data=/var/lib/pairgate", "--listen=0.0.0.0:50051", "--metrics-listen=0.0.0.0:9464"]
