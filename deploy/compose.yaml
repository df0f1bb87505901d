# Three replicas on PostgreSQL, behind HAProxy on 127.0.0.1:50051. README.md has the first steps.
x-replica: &replica
  image: pairgate:0.1.0
  command:
    # The network is private to these containers.
    - --database=postgresql://pairgate@postgres/pairgate?sslmode=disable
    - --wrapping-key-file=/run/secrets/wrapping-key
    - --trusted-proxy=10.250.51.2
    - --memory=768
  environment:
    PGPASSWORD: ${DATABASE_PASSWORD:?set it in .env}
  secrets: [wrapping-key]
  networks: [front, database]
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 30s
  # --memory bounds what clients can make it hold. The rest is for keys and the workers.
  mem_limit: 2g
  ulimits: {nofile: 65536}

services:
  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: pairgate
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [database]
    restart: unless-stopped
    healthcheck:
      # Over TCP, since the image's first start runs a passing server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=pairgate]
      interval: 2s
      retries: 30

  # The others wait for this one, so admin.toml is written here.
  replica-1:
    <<: *replica
    build: {context: .., dockerfile: deploy/Dockerfile}
    volumes: ["replica-1:/var/lib/pairgate", "state-1:/var/lib/pairgate-state"]
    depends_on: {postgres: {condition: service_healthy}}

  replica-2:
    <<: *replica
    volumes: ["replica-2:/var/lib/pairgate", "state-2:/var/lib/pairgate-state"]
    depends_on: {replica-1: {condition: service_healthy}}

  replica-3:
    <<: *replica
    volumes: ["replica-3:/var/lib/pairgate", "state-3:/var/lib/pairgate-state"]
    depends_on: {replica-1: {condition: service_healthy}}

  haproxy:
    image: haproxy:2.6-bookworm
    environment:
      PAIRGATE_LISTEN: 0.0.0.0:50051
      PAIRGATE_REPLICA_1: replica-1:50051
      PAIRGATE_REPLICA_2: replica-2:50051
      PAIRGATE_REPLICA_3: replica-3:50051
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    ports: ["127.0.0.1:50051:50051"]
    networks:
      front: {ipv4_address: 10.250.51.2}
    ulimits: {nofile: 65536}
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    depends_on:
      replica-2: {condition: service_healthy}
      replica-3: {condition: service_healthy}

networks:
  # HAProxy has a fixed address, outside the range that is handed out, so that it alone is trusted.
  front:
    ipam:
      config: [{subnet: 10.250.51.0/24, ip_range: 10.250.51.128/25}]
  database: {internal: true}

secrets:
  wrapping-key: {file: secrets/wrapping.key}

volumes:
  postgres:
  replica-1:
  replica-2:
  replica-3:
  state-1:
  state-2:
  state-3:
