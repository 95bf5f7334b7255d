# From the top of the checkout: docker build -f deploy/Dockerfile -t bocage:0.1.0 .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/install-packages scripts/
RUN scripts/install-packages build \
    && apt-get install --yes --no-install-recommends busybox ca-certificates fonts-dejavu-core tini
COPY . .
RUN scripts/install-runtime && scripts/build && deploy/collect-runtime build/bocage /runtime

FROM scratch
LABEL org.opencontainers.image.title="Bocage" \
      org.opencontainers.image.description="Learns to recognise and locate objects, and finds similar images"
COPY --from=build /runtime /
# A new volume takes its owner from the folder that it covers.
RUN mkdir -m 1777 /tmp && mkdir /data /backups && chown 10001:10001 /data /backups
ENV PATH=/usr/bin
USER 10001:10001
WORKDIR /data
EXPOSE 7411 7412 7413
# Process 1 ignores the signals that it has no handler for, so `train` could not be interrupted.
ENTRYPOINT ["tini", "--", "bocage"]
CMD ["--help"]
