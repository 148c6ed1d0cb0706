# Pulso on Render, with its data in Astra DB. docs/deploy.md has the steps.
services:
  - type: web
    name: pulso
    runtime: image
    image:
      # What the Release workflow publishes. Put the repository's owner here, in lower case.
      url: ghcr.io/OWNER/pulso:latest
    plan: free
    healthCheckPath: /health
    envVars:
      - key: PULSO_ADMIN_KEY
        generateValue: true
      # Render asks for these two: the secure connect bundle in base64, and a token that starts with AstraCS:
      - key: PULSO_ASTRA_BUNDLE
        sync: false
      - key: PULSO_ASTRA_TOKEN
        sync: false
      # Astra makes keyspaces only in its own console.
      - key: PULSO_KEYSPACE
        value: clima
