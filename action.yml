name: proofledger
description: Prove that a release works, and keep signed evidence that a stranger can check.
branding: { icon: check-circle, color: green }

inputs:
  stage:
    description: >-
      pack writes release.tgz. run checks it, into a new ledger below ledgers/. gate merges those ledgers, judges
      release.tgz and writes proof.tgz. all does the three in turn. install only puts proofledger on PATH.
    default: all
  subject:
    description: 'What to pack: a folder, a .tgz, npm:NAME@VERSION or git+URL#REF.'
    default: .
  host:
    description: The one host that this job runs on. By default, all of the config's hosts.
    default: ''
  shard:
    description: The part of the cases that this job runs, as I/N.
    default: ''
  key:
    description: The private signing key, as PEM. Pass it from a secret.
    default: ''
  advisory:
    description: true accepts any signer and exports nothing. For pull requests that get no secrets.
    default: 'false'
  working-directory:
    description: The folder that holds proof.yaml and the cases.
    default: .

runs:
  using: composite
  steps:
    - name: Install proofledger
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    # Only a hosted runner, which is thrown away, has its settings changed.
    - name: Install bubblewrap
      if: runner.os == 'Linux' && runner.environment == 'github-hosted' && (inputs.stage == 'run' || inputs.stage == 'all')
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/sandbox.sh"

    # A step of its own, so that no process above the project's build scripts holds the key.
    - name: Pack the release
      if: inputs.stage == 'pack' || inputs.stage == 'all'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SUBJECT: ${{ inputs.subject }}
      run: proofledger pack --out release.tgz -- "$SUBJECT"

    - name: Prove the release
      if: inputs.stage != 'pack' && inputs.stage != 'install'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_STAGE: ${{ inputs.stage }}
        INPUT_HOST: ${{ inputs.host }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_ADVISORY: ${{ inputs.advisory }}
        PROOFLEDGER_KEY: ${{ inputs.key }}
      run: bash "$GITHUB_ACTION_PATH/action/prove.sh"
