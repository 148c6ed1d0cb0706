# docker compose -f packaging/docker/one-node.yaml up --wait
name: sibila

services:
  sibila:
    image: sibila
    pull_policy: never
    build: { context: ../.., target: sibila }
    environment:
      # Passed on if it is set. The superuser is cassandra.
      SIBILA_SUPERUSER_PASSWORD:
    ports: ["127.0.0.1:9042:9042"]
    volumes: ["data:/var/lib/cassandra"]
    stop_grace_period: 1m

volumes:
  data:
