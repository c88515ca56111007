"""The tables: their schema, and the SQL that reads and changes them."""
