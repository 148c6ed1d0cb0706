# Tests; then builds and publishes. A push to main is also deployed, and a tag vVERSION becomes a release.
name: Release

on:
  push:
    branches: [main]
    tags: ["v*"]

permissions: {}

# One at a time, and only the tip of main becomes `latest` or is deployed. So an older commit never replaces a newer
# one. Each job asks for itself, since a job can be run again alone.
concurrency: release-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml
    permissions:
      contents: read

  build:
    needs: test
    strategy:
      matrix:
        include:
          - { architecture: amd64, runner: ubuntu-24.04 }
          - { architecture: arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    permissions:
      contents: read
    env:
      ARCHITECTURE: ${{ matrix.architecture }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build the .deb, the tarball, the wheel, the npm package, the jar and the images
        run: |
          build() { docker build --build-arg "SOURCE_COMMIT=$GITHUB_SHA" --build-arg PACKAGE_OPTION=--tuned "$@" .; }
          build --target packages --output built
          for image in sibila pulso; do
            build --target "$image" --tag "$image" \
              --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
              --label "org.opencontainers.image.revision=$GITHUB_SHA"
          done
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: ls "built/sibila_${GITHUB_REF_NAME#v}_$ARCHITECTURE.deb"
      - name: Try the wheel, whose program is also that of the npm package and the jar
        working-directory: examples/test-suites/pytest
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install "$GITHUB_WORKSPACE"/built/*.whl cassandra-driver pytest
          "$RUNNER_TEMP/venv/bin/pytest"
      - name: Try the images
        run: packaging/docker/try-images.sh
      - name: Save the images
        run: docker save --output "images-$ARCHITECTURE.tar" sibila pulso
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.architecture }}
          path: built
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: images-${{ matrix.architecture }}
          path: images-${{ matrix.architecture }}.tar
          retention-days: 1

  publish-images:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: images-*
          merge-multiple: true
      - name: Push each architecture, and join them under one name
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          owner=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}
          for architecture in amd64 arm64; do
            docker load --input "images-$architecture.tar"
            for image in sibila pulso; do
              docker tag "$image" "$owner/$image:$GITHUB_SHA-$architecture"
              docker push "$owner/$image:$GITHUB_SHA-$architecture"
            done
          done
          is_newest=$(scripts/is-newest.sh "$GITHUB_SHA")
          tag=$GITHUB_SHA
          if [[ $GITHUB_REF_TYPE == tag ]]; then
            tag=${GITHUB_REF_NAME#v}
          elif [[ $is_newest == true ]]; then
            tag=latest
          fi
          for image in "$owner/sibila" "$owner/pulso"; do
            docker buildx imagetools create --tag "$image:$GITHUB_SHA" --tag "$image:$tag" \
              "$image:$GITHUB_SHA-amd64" "$image:$GITHUB_SHA-arm64"
          done

  publish-packages:
    needs: build
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: packages-*
          merge-multiple: true
      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum sibila* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes sibila* SHA256SUMS

  deploy:
    needs: publish-images
    if: github.ref == 'refs/heads/main' && vars.PULSO_URL != ''
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
    environment:
      name: pulso
      url: ${{ vars.PULSO_URL }}
    steps:
      - uses: actions/checkout@v4
      - name: Ask whether a newer commit has been pushed
        id: tip
        run: |
          is_newest=$(scripts/is-newest.sh "$GITHUB_SHA")
          echo "is_newest=$is_newest" >>"$GITHUB_OUTPUT"
      - name: Tell Render to run this commit's image
        if: steps.tip.outputs.is_newest == 'true'
        env:
          HOOK: ${{ secrets.RENDER_DEPLOY_HOOK }}
        run: |
          curl --fail-with-body --silent --show-error --request POST --url "${HOOK:?Set the secret RENDER_DEPLOY_HOOK}" \
            --url-query "imgURL=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/pulso:$GITHUB_SHA"
      - name: Verify that it does
        if: steps.tip.outputs.is_newest == 'true'
        env:
          PULSO_URL: ${{ vars.PULSO_URL }}
        run: scripts/await-commit.sh "$PULSO_URL" "$GITHUB_SHA"
