"""The bounds that a user can run into. docs/limits.md explains each."""

from ..compat import add_released_names

QUERY_CHARS = 1_000
QUERY_WORDS = 16
RESULT_ROWS = 1_000
GUESS_ROWS = 5
MESSAGE_CHARS = 20_000
PATH_CHARS = 4_096
NOTE_CHARS = 500
MAP_CHARS = 1_500
LOG_LINES = 20
LIST_MINUTES = 5
OPEN_CALL_MINUTES = 60
SEND_BYTES = 104_857_600

CALL_PATHS = 2_000
CALL_CHARS = 1_048_576
CALL_WORDS = 32_768
# ast.parse holds the interpreter lock from start to end, so longer code is only scanned.
PYTHON_CHARS = 32_768

QUEUE_CALLS = 65_536
QUEUE_CHARS = 33_554_432

# One row's line holds its journal, which may have all of JOURNAL_ENTRIES.
IMPORT_LINE_CHARS = 67_108_864
IMPORT_BYTES = 2_147_483_648
UPLOAD_BYTES = 134_217_728  # AstrBot's own, for a request
PARCEL_MINUTES = 5
SHEET_BYTES = 16_777_216
WORDS_BYTES = 262_144

TRASH_DAYS = 30
JOURNAL_DAYS = 90
JOURNAL_ENTRIES = 100_000
SPELLINGS = 3

# Looking for what a call has made.
RESULT_CHARS = 8_192
OUTPUT_FILES = 50
OUTPUT_ENTRIES = 20_000
OUTPUT_SECONDS = 2
COMMAND_MINUTES = 10
COMMAND_HOURS = 24
COMMANDS = 64
SCRIPTS = 256
SCRIPT_CHARS = 32_768

# Looking for what a person has renamed.
RENAME_ENTRIES = 50_000
RENAME_SECONDS = 10

add_released_names(__name__)
