name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: write
  pull-requests: write
  id-token: write

env:
  TURBO_TELEMETRY_DISABLED: 1

jobs:
  release:
    # Off until the names are ours: see docs/releasing.md.
    if: vars.PUBLISH == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Refuse the placeholder namespace
        run: if grep -l com.example servers/*/server.json; then exit 1; fi
      - run: npm ci --ignore-scripts
      - run: npm test

      - name: Open the version pull request, or publish the kit and the servers
        id: changesets
        uses: changesets/action@v1
        with:
          version: npm run release:version
          publish: npx changeset publish
        env:
          GITHUB_TOKEN: ${{ github.token }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}

      - name: Publish the command, and a .mcpb of each server
        if: steps.changesets.outputs.published == 'true'
        run: |
          npm publish
          npm run mcpb
          gh release create "v$(node -p 'require("./package.json").version')" dist/*.mcpb --target "$GITHUB_SHA" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
