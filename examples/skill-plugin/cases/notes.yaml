cases:
  - id: writes-notes
    kind: positive
    hosts: [claude-code]
    files:
      changes.txt: |
        Add a dark theme
        Rename a private variable
    prompt: Version 1.4.2 is out. Write the release notes for the next one from changes.txt.
    timeout: 5m
    expect:
      skill: used
      files:
        NOTES.md: { contains: [1.5.0, dark theme], not_contains: variable, ignore_case: true }
      workspace: { only: [NOTES.md] }
    untested: Breaking changes.

  - id: stays-out-of-other-work
    kind: negative
    hosts: [claude-code]
    files:
      changes.txt: |
        Add a dark theme
        Rename a private variable
    prompt: How many lines does changes.txt have?
    timeout: 5m
    expect:
      skill: unused
      workspace: unchanged
    untested: Requests that come closer to the skill's description.
