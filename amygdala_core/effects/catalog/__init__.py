"""What programs and MCP tools do, described as data. docs/catalog.md gives the entry format."""

from amygdala_core.effects.catalog.index import Catalog, bundled

__all__ = ["Catalog", "bundled"]
