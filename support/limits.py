"""Every bound on input, in one place. docs/limits.md explains each."""

QUERY_CHARS = 1_000
QUERY_WORDS = 16
RESULT_ROWS = 1_000
MESSAGE_CHARS = 20_000
PATH_CHARS = 4_096
NOTE_CHARS = 500
MAP_CHARS = 1_500

CALL_PATHS = 2_000
CALL_CHARS = 1_048_576
CALL_WORDS = 32_768
# ast.parse holds the interpreter lock from start to end, so longer code is only scanned.
PYTHON_CHARS = 32_768

QUEUE_CALLS = 65_536
QUEUE_CHARS = 33_554_432

IMPORT_LINE_CHARS = 1_048_576
IMPORT_BYTES = 2_147_483_648
SHEET_BYTES = 16_777_216

TRASH_DAYS = 30
