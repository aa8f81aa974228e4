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
