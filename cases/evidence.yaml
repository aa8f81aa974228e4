# A release that is a plain tree, so that these cases need no npm.
cases:
  - id: follows-the-bytes
    kind: positive
    files: &tree
      tree/notes.txt: First draft.
      tree/proof.yaml: 'require: { layers: [package] }'
    run: |
      cd tree
      proofledger run
      proofledger pack --out ../tree.tgz
      proofledger gate ../tree.tgz
    expect:
      stdout: { contains: The gate is open }
    untested: Archives made by other programs.
  - id: stale-after-an-edit
    kind: negative
    files: *tree
    run: |
      cd tree
      proofledger run
      echo Second draft. > notes.txt
      proofledger gate
    expect:
      exit: 1
      stdout: { contains: 'stale: the subject changed (edited notes.txt)' }
    untested: Edits to a case or to a host's definition.
  - id: record-dropped
    kind: negative
    files: *tree
    run: |
      cd tree
      proofledger run
      rm .proofledger/ledger/records/0000000001.jsonl
      proofledger audit --json
    expect:
      exit: 1
      stdout: { contains: '"intact": false' }
    untested: Other kinds of tampering.
  - id: stranger-audits
    kind: positive
    files: *tree
    run: |
      cd tree
      proofledger run
      proofledger export --out ../proof.tgz
      proofledger key show > ../key.pem
      cd .. && HOME="$PWD/stranger" proofledger audit proof.tgz --trust key.pem --json > audit.json
    expect:
      files:
        audit.json: { json: { intact: true, trusted: true, supported: true } }
    untested: Exports that are fetched from a URL, or signed through Sigstore.
  - id: stranger-needs-a-key
    kind: negative
    files: *tree
    run: |
      cd tree
      proofledger run
      proofledger export --out ../proof.tgz
      cd .. && HOME="$PWD/stranger" proofledger audit proof.tgz --json > audit.json
    expect:
      exit: 1
      files:
        audit.json: { json: { intact: true, trusted: false } }
    untested: A key that the published package.json names.
