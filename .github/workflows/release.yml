name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: write
  pull-requests: write
  # npm trusts this workflow by its OIDC token, so there is no secret to leak.
  id-token: write

env:
  TURBO_TELEMETRY_DISABLED: 1

jobs:
  release:
    # Off until the names are ours: see docs/contributing.md#releasing.
    if: vars.PUBLISH == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Refuse the placeholder namespace
        run: if grep -l com.example servers/*/server.json; then exit 1; fi
      - name: Use the npm that package.json names, which has trusted publishing
        run: npm install --global "$(node -p 'require("./package.json").packageManager')"
      - run: npm ci --ignore-scripts
      - run: npm run test:all

      - name: Open the version pull request, or publish the kit and the servers
        id: changesets
        uses: changesets/action@v1
        with:
          version: npm run release:version
          publish: npx changeset publish
        env:
          GITHUB_TOKEN: ${{ github.token }}

      - name: Publish the command, and a .mcpb of each server
        if: steps.changesets.outputs.published == 'true'
        run: |
          npm publish
          npm run mcpb
          gh release create "v$(node -p 'require("./package.json").version')" dist/*.mcpb --target "$GITHUB_SHA" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
