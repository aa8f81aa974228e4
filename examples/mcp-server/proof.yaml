mcp_servers:
  notes: [notes-mcp] # the installed package's command
require:
  layers: [package, host, behavior]
