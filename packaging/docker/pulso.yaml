# docker compose -f packaging/docker/pulso.yaml up --wait
name: pulso

services:
  sibila:
    image: sibila
    pull_policy: never
    build: { context: ../.., target: sibila }
    volumes: ["data:/var/lib/cassandra"]
    stop_grace_period: 1m
  pulso:
    image: pulso
    pull_policy: never
    build: { context: ../.., target: pulso }
    command: ["--demo"]
    environment:
      PULSO_DB: cql://sibila
      # Passed on if it is set. Otherwise the first start makes one, and logs it.
      PULSO_ADMIN_KEY:
    ports: ["127.0.0.1:8080:8080"]
    depends_on:
      sibila: { condition: service_healthy }

volumes:
  data:
