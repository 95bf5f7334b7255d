# From the top of the checkout: docker build -f deploy/Dockerfile -t bocage .
FROM debian:12-slim AS build
WORKDIR /src
COPY scripts/install-packages scripts/
RUN scripts/install-packages build
COPY . .
RUN scripts/build && strip build/bocage

FROM debian:12-slim
COPY scripts/install-packages /tmp/
RUN /tmp/install-packages run \
    && rm -rf /tmp/install-packages /var/lib/apt/lists/* \
    && useradd --uid 10001 bocage \
    && install --directory --owner bocage /data
COPY --from=build /src/build/bocage /usr/local/bin/
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 7411
ENTRYPOINT ["bocage"]
# A server has no access control, so reaching it from outside the container takes an explicit
# `serve --listen 0.0.0.0:7411`.
CMD ["serve"]
