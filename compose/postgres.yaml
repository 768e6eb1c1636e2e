# DATABASE_PASSWORD=$(openssl rand -hex 16) docker compose -f compose/postgres.yaml up --build
name: durable-postgres

x-worker: &worker
  build: { context: .., dockerfile: compose/Dockerfile }
  image: durable-supervisor
  environment:
    DURABLE_DATABASE_URL: postgres://durable:${DATABASE_PASSWORD:?set it to letters and digits}@journal/durable
  healthcheck:
    test: [CMD, durable, health]
    interval: 10s
    start_period: 30s
  # Above --grace, so that it is the supervisor that ends the children.
  stop_grace_period: 30s
  restart: unless-stopped
  read_only: true
  depends_on:
    journal: { condition: service_healthy }

services:
  supervisor:
    <<: *worker
    command: [--journal=2, --activity=4, --grace=25s, "--listen=0.0.0.0:9090"]
    ports: ["127.0.0.1:9090:9090"]

  # A second host whose children are killed now and then: add --profile chaos.
  chaos:
    <<: *worker
    command: [--journal=1, --activity=2, --grace=25s, --chaos=2s]
    profiles: [chaos]

  journal:
    image: postgres:17
    environment:
      POSTGRES_USER: durable
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432]
      interval: 2s
      retries: 30
    volumes: ["journal:/var/lib/postgresql/data"]
    ports: ["127.0.0.1:5432:5432"]

volumes:
  journal:
