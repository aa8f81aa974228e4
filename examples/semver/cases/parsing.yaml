cases:
  - id: cleans
    kind: positive
    run: [node, -p, "require('semver').clean(' =v1.2.3 ')"]
    expect:
      stdout: { equals: 1.2.3 }
    untested: Loose parsing.
  - id: refuses-words
    kind: negative
    run: [node, -e, "new (require('semver').SemVer)('one.two')"]
    expect:
      exit: 1
      stderr: { contains: 'Invalid Version: one.two' }
    untested: Versions past the length limit.
