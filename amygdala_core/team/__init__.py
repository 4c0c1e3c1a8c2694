"""One inbox for many machines, in PostgreSQL. No hook waits for it, and psycopg is imported only to connect."""
