# docker compose -f packaging/docker/three-nodes.yaml up --wait
name: sibila-cluster

x-node: &node
  image: sibila
  pull_policy: never
  environment:
    SIBILA_SEEDS: node1,node2,node3
    SIBILA_MEMORY: 512M
  stop_grace_period: 1m

services:
  node1:
    <<: *node
    build: { context: ../.., target: sibila }
    ports: ["127.0.0.1:9042:9042"]
    volumes: ["node1:/var/lib/cassandra"]
  node2:
    <<: *node
    volumes: ["node2:/var/lib/cassandra"]
  node3:
    <<: *node
    volumes: ["node3:/var/lib/cassandra"]

volumes:
  node1:
  node2:
  node3:
