"""What programs and MCP tools do, described as data. docs/catalog.md gives the entry format."""
