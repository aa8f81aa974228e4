cases:
  - id: to-a-new-file
    kind: positive
    files: { drinks.txt: "tea\ntea\n" }
    run: tally drinks.txt --out counts.json
    expect:
      files: { counts.json: { json: { tea: 2 } } }
      workspace: { only: [counts.json] }
    untested: A full disk.

  - id: keeps-an-existing-file
    kind: negative
    files: { drinks.txt: "tea\ntea\n" }
    run: tally drinks.txt --out drinks.txt
    expect:
      exit: 2
      workspace: unchanged
    untested: A link in the file's place.
