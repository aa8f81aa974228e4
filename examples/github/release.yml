# Packs once, proves those bytes on every system and host, and publishes the same bytes.
# Save it as .github/workflows/release.yml, and replace OWNER/proofledger@COMMIT with the repository and the
# commit that you take proofledger from. The CI guide (docs/guides/ci.md) explains the rest.
name: Release

on:
  pull_request:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  pack:
    runs-on: ubuntu-latest
    steps:
      # "Re-run all jobs" drops the ledgers of earlier attempts, and with them any failure.
      - name: Refuse to start a release again
        if: github.ref_type == 'tag' && github.run_attempt != '1'
        run: |
          echo '::error::A full re-run forgets earlier failures. Use "Re-run failed jobs", or push a new tag.'
          exit 1
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        # With its cache on, setup-node fails when `packageManager` names one that is not installed yet, such as pnpm.
        with: { node-version: 22, package-manager-cache: false }
      - run: npm ci
      - uses: OWNER/proofledger@COMMIT
        with: { stage: pack }
      - uses: actions/upload-artifact@v4
        with: { name: release, path: release.tgz, if-no-files-found: error }

  run:
    needs: pack
    strategy:
      fail-fast: false
      # List the same systems and versions under `require:` in proof.yaml, so that the gate notices a lost job.
      matrix:
        os: [ubuntu-latest, macos-latest]
        node: [22]
        host: [npm]
        shard: [1/2, 2/2]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          package-manager-cache: false
      - uses: actions/download-artifact@v5
        with: { name: release }
      - uses: OWNER/proofledger@COMMIT
        with:
          stage: run
          host: ${{ matrix.host }}
          shard: ${{ matrix.shard }}
          key: ${{ secrets.PROOFLEDGER_KEY }}
      # Each attempt keeps its own ledger, whatever became of it.
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: ledger-${{ strategy.job-index }}-${{ github.run_attempt }}
          path: ledgers

  gate:
    needs: [pack, run]
    if: ${{ !cancelled() && needs.pack.result == 'success' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 22, package-manager-cache: false }
      - uses: actions/download-artifact@v5
        with: { name: release }
      - uses: actions/download-artifact@v5
        with: { pattern: ledger-*, path: ledgers, merge-multiple: true }
      - uses: OWNER/proofledger@COMMIT
        with:
          stage: gate
          key: ${{ secrets.PROOFLEDGER_KEY }}
          # A pull request from a fork gets no secrets.
          advisory: ${{ github.event_name == 'pull_request' && secrets.PROOFLEDGER_KEY == '' }}
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: proof, path: proof.tgz, if-no-files-found: ignore, overwrite: true }

  publish:
    needs: gate
    # The gate decides, also when a job failed on a case that is waived.
    if: ${{ !cancelled() && needs.gate.result == 'success' && github.ref_type == 'tag' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write # For npm's trusted publishing, which the CI guide shows how to set up.
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 24, package-manager-cache: false }
      - uses: actions/download-artifact@v5
        with: { name: release }
      - uses: actions/download-artifact@v5
        with: { name: proof }
      - uses: OWNER/proofledger@COMMIT
        with: { stage: install }
      - run: proofledger audit proof.tgz --subject release.tgz
      # npm refuses a prerelease, such as v1.0.0-rc.1, that has no tag of its own.
      - run: |
          case $GITHUB_REF_NAME in
            *-*) npm publish ./release.tgz --tag next ;;
            *) npm publish ./release.tgz ;;
          esac
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          mkdir notes
          tar -xzf proof.tgz -C notes --strip-components=1
          case $GITHUB_REF_NAME in *-*) set -- --prerelease ;; esac
          gh release create "$GITHUB_REF_NAME" proof.tgz --notes-file notes/EVIDENCE.md "$@"
