# Not run by the tests. They do run deploy/deb, install its package and serve from it.
#   docker build -f deploy/Dockerfile -t chunkmap .
#   docker run -p 127.0.0.1:8190:8190 -v chunkmap:/var/lib/chunkmap -v /path/to/save:/save:ro chunkmap /save
FROM debian:12 AS build
COPY . /src
RUN /src/deploy/deb

FROM debian:12-slim
COPY --from=build /src/build/*.deb /tmp/
RUN apt-get update \
    && apt-get install -y --no-install-recommends systemd-standalone-sysusers /tmp/*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
    && install -d -o chunkmap -g chunkmap -m 700 /var/lib/chunkmap
USER chunkmap
VOLUME /var/lib/chunkmap
EXPOSE 8190
ENTRYPOINT ["chunkmap", "serve", "--config", "/etc/chunkmap/chunkmap.json", "--listen", "0.0.0.0:8190"]
