cases:
  - id: saves
    kind: positive
    call: { tool: save_note, arguments: { name: milk, text: Buy milk } }
    expect:
      response: { equals: Saved notes/milk.md }
      files: { notes/milk.md: { equals: Buy milk } }
      workspace: { only: ['notes/**'] }
    untested: Long notes, and text outside ASCII.

  - id: keeps-an-existing-note
    kind: negative
    files: { notes/milk.md: "Buy oat milk\n" }
    call: { tool: save_note, arguments: { name: milk, text: Buy milk } }
    expect:
      is_error: true
      response: { contains: already }
      workspace: unchanged
    untested: Two calls at the same moment.

  - id: stays-in-its-folder
    kind: negative
    call: { tool: save_note, arguments: { name: ../milk, text: Buy milk } }
    expect:
      is_error: true
      workspace: unchanged
    untested: A notes folder that is a link.
