cases:
  - id: satisfies
    kind: positive
    run: semver --range '^1.2.0' 1.1.0 1.4.2 2.0.0
    expect:
      stdout: { equals: 1.4.2 }
    untested: Prerelease versions.
  - id: none-satisfies
    kind: negative
    run: semver --range '^3' 1.4.2 2.0.0
    expect:
      exit: 1
      stdout: { equals: '' }
    untested: Ranges that do not parse.
