"""An optional stronger model that labels flags and rewords questions."""
