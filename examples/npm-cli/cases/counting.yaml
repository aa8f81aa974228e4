cases:
  - id: from-stdin
    kind: positive
    stdin: "tea\ncoffee\ntea\n"
    run: tally
    expect:
      stdout: { json: { tea: 2, coffee: 1 } }
    untested: Input larger than memory.

  - id: missing-file
    kind: negative
    run: tally drinks.txt
    expect:
      exit: 2
      stdout: { equals: '' }
      stderr: { contains: drinks.txt }
    untested: A file that cannot be read.
