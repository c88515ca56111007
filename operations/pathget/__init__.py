"""Getting a file: what was asked for, which rows to offer, and sending one."""
