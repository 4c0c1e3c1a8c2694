"""What programs and MCP tools do, described as data. docs/reference/catalog.md gives the entry format."""
