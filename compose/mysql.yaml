# The journal has a server of its own, apart from the shop's, where nothing is ever created.
# DATABASE_PASSWORD=$(openssl rand -hex 16) docker compose -f compose/mysql.yaml up --build
name: durable-mysql

x-mysql: &mysql
  image: mysql:8.0
  healthcheck:
    # The port opens only once the server has been initialised.
    test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/3306 && read -rn1 <&3"]
    interval: 2s
    retries: 60

x-worker: &worker
  build: { context: .., dockerfile: compose/Dockerfile }
  image: durable-supervisor
  environment:
    DURABLE_DATABASE_URL: mysql://durable:${DATABASE_PASSWORD:?set it to letters and digits}@journal/durable
    # For your own activities; the engine never reads it.
    DATABASE_URL: mysql://shop:${DATABASE_PASSWORD}@shop/shop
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
    <<: *mysql
    environment:
      MYSQL_DATABASE: durable
      MYSQL_USER: durable
      MYSQL_PASSWORD: ${DATABASE_PASSWORD}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes: ["journal:/var/lib/mysql"]
    ports: ["127.0.0.1:3307:3306"]

  shop:
    <<: *mysql
    environment:
      MYSQL_DATABASE: shop
      MYSQL_USER: shop
      MYSQL_PASSWORD: ${DATABASE_PASSWORD}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes: ["shop:/var/lib/mysql"]
    ports: ["127.0.0.1:3306:3306"]

volumes:
  journal:
  shop:
