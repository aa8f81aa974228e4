hosts: [claude-code, codex, gemini, opencode, skills, mcp]

# To run the prompt cases, give a host a model:
#
# hosts:
#   - name: claude-code
#     model: { name: MODEL, key_env: ANTHROPIC_API_KEY }
