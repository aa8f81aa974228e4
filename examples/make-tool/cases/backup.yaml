cases:
  - id: copies
    kind: positive
    files: { plan.txt: "new\n" }
    run: keep plan.txt
    expect:
      files: { plan.txt.bak: { equals: new } }
      workspace: { only: [plan.txt.bak] }
    untested: Owners and times.

  - id: keeps-an-older-copy
    kind: negative
    files: { plan.txt: "new\n", plan.txt.bak: "old\n" }
    run: keep plan.txt
    expect:
      exit: 1
      stderr: { contains: exists }
      workspace: unchanged
    untested: Two runs at the same moment.
