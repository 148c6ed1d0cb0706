# A free Astra database hibernates when idle. Set the variable PULSO_FEED to true, and this keeps it in use.
name: Feed Pulso

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions: {}

concurrency: feed

jobs:
  feed:
    if: vars.PULSO_FEED == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Simulate an hour of readings
        env:
          PULSO_URL: ${{ vars.PULSO_URL }}
          PULSO_ADMIN_KEY: ${{ secrets.PULSO_ADMIN_KEY }}
        run: scripts/feed-pulso.sh "$PULSO_URL"
