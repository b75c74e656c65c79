CREATE TABLE documents (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,
    id          TEXT NOT NULL UNIQUE,
    path        BLOB NOT NULL,
    size        INTEGER NOT NULL,
    mtime_ns    INTEGER NOT NULL,
    ctime_ns    INTEGER NOT NULL,
    state       TEXT NOT NULL DEFAULT 'queued' CHECK (state IN (
        'queued',
        'converting',
        'publishing',
        'written',
        'moving',
        'done',
        'failing',
        'failed',
        'withdrawn'
    )),
    priority    INTEGER NOT NULL DEFAULT 0,
    redo        INTEGER NOT NULL DEFAULT 0,
    received_at REAL NOT NULL,
    started_at  REAL,
    finished_at REAL,
    sha256      TEXT,
    pages       INTEGER,
    pages_done  INTEGER NOT NULL DEFAULT 0,
    output      BLOB,
    completed   BLOB,
    fresh       INTEGER NOT NULL DEFAULT 0,
    fingerprint TEXT,
    chunks      INTEGER,
    secs        REAL,
    cached      INTEGER NOT NULL DEFAULT 0,
    partial     INTEGER NOT NULL DEFAULT 0,
    warnings    INTEGER NOT NULL DEFAULT 0,
    crashes     INTEGER NOT NULL DEFAULT 0,
    failures    INTEGER NOT NULL DEFAULT 0,
    code        TEXT,
    reason      TEXT,
    set_aside   BLOB,
    unfinished  INTEGER AS (state NOT IN ('done', 'failed', 'withdrawn')),
    in_input    INTEGER AS (unfinished AND NOT redo OR state = 'failed' AND set_aside IS NULL),
    CHECK (state NOT IN ('publishing', 'written', 'moving', 'done')
           OR sha256 IS NOT NULL AND output IS NOT NULL AND completed IS NOT NULL),
    CHECK (state NOT IN ('failing', 'failed') OR code IS NOT NULL AND reason IS NOT NULL)
);
CREATE UNIQUE INDEX a_file_is_queued_once ON documents (path) WHERE in_input;
CREATE UNIQUE INDEX a_name_is_reserved_once ON documents (output)
    WHERE state IN ('publishing', 'written', 'moving');
CREATE INDEX documents_in_order ON documents (state, priority DESC, seq);
CREATE INDEX documents_by_content ON documents (sha256);
CREATE INDEX documents_by_finish ON documents (finished_at, state, pages);
CREATE TABLE chunks (
    document    INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    number      INTEGER NOT NULL,
    engine      TEXT NOT NULL,
    ocr         TEXT NOT NULL,
    pages       TEXT NOT NULL,
    running     INTEGER NOT NULL,
    attempts    INTEGER NOT NULL,
    crashes     INTEGER NOT NULL,
    token       TEXT,
    fingerprint TEXT,
    code        TEXT,
    detail      TEXT NOT NULL,
    PRIMARY KEY (document, number)
);
CREATE TABLE readings (
    id          INTEGER PRIMARY KEY,
    sha256      TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    bytes       INTEGER NOT NULL,
    used_at     REAL NOT NULL,
    UNIQUE (sha256, fingerprint)
);
CREATE INDEX readings_by_use ON readings (used_at);
CREATE TABLE pages (
    reading     INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    number      INTEGER NOT NULL,
    chunk       INTEGER NOT NULL,
    body        BLOB NOT NULL,
    PRIMARY KEY (reading, number)
);
CREATE TABLE outbox (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    hook        TEXT NOT NULL CHECK (hook IN ('done', 'failed')),
    document    TEXT REFERENCES documents (id) ON DELETE CASCADE,
    event       TEXT NOT NULL,
    attempts    INTEGER NOT NULL DEFAULT 0,
    not_before  REAL NOT NULL DEFAULT 0
);
CREATE INDEX outbox_in_turn ON outbox (hook, not_before);
CREATE INDEX outbox_by_document ON outbox (document);
CREATE TABLE erased (
    id          TEXT PRIMARY KEY
);
CREATE TABLE facts (
    name        TEXT PRIMARY KEY,
    value       TEXT NOT NULL
);
