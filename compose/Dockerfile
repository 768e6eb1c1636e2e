# From the root of the repository: docker build -f compose/Dockerfile -t durable-supervisor .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --package durable-supervisor --bin durable

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 durable && install -d -o durable /data
COPY --from=build /src/target/release/durable /usr/local/bin/
RUN ln -s durable /usr/local/bin/durable-supervisor
USER 10001
# This user cannot write here, so with no DURABLE_DATABASE_URL the supervisor exits 78 rather than keep runs in a layer
# that goes with the container. For SQLite, mount a volume on /data and set it to /data/durable.db.
WORKDIR /
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["durable", "health"]
ENTRYPOINT ["durable-supervisor"]
CMD ["--journal", "2", "--activity", "4"]
