cases:
  - id: real-check-passes
    kind: positive
    files:
      notes.txt: First draft.
      cases/notes.yaml: |
        cases:
          - { id: read, kind: positive, run: 'grep draft "$PROOF_SUBJECT/notes.txt"', untested: Other files. }
    run: proofledger run --layer behavior --verbose
    expect:
      stdout: { matches: 'pass +notes/read' }
    untested: Cases on a host that installs.
  - id: empty-check-is-vacuous
    kind: negative
    files:
      notes.txt: First draft.
      cases/notes.yaml: |
        cases:
          - { id: read, kind: positive, run: 'grep draft "$PROOF_SUBJECT/notes.txt" || true', untested: Other files. }
    run: proofledger run --layer behavior --verbose
    expect:
      exit: 1
      stdout: { matches: 'notes/read +vacuous' }
    untested: Prompt cases, whose control is an idle agent.
