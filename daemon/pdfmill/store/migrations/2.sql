-- Format 2: the state 'dismissed', the feed, and S3. `fill_feed` enters the earlier results.

-- SQLite cannot alter a constraint, so the table is made anew. Without the pragma, the foreign keys
-- of other tables would follow the old one to its new name.
PRAGMA legacy_alter_table = ON;
ALTER TABLE documents RENAME TO old_documents;
PRAGMA legacy_alter_table = OFF;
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
        'dismissed',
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

    unfinished  INTEGER AS (state NOT IN ('done', 'failed', 'dismissed', 'withdrawn')),
    in_input    INTEGER AS (unfinished AND NOT redo
                            OR state IN ('failed', 'dismissed') AND set_aside IS NULL),

    CHECK (state NOT IN ('publishing', 'written', 'moving', 'done')
           OR sha256 IS NOT NULL AND output IS NOT NULL AND completed IS NOT NULL),
    CHECK (state NOT IN ('failing', 'failed', 'dismissed') OR code IS NOT NULL AND reason IS NOT NULL)
);
INSERT INTO documents SELECT
    seq, id, path, size, mtime_ns, ctime_ns, state, priority, redo, received_at, started_at,
    finished_at, sha256, pages, pages_done, output, completed, fresh, fingerprint, chunks, secs,
    cached, partial, warnings, crashes, failures, code, reason, set_aside
FROM old_documents;
DROP TABLE old_documents;
CREATE UNIQUE INDEX a_file_is_queued_once ON documents (path) WHERE in_input;
CREATE UNIQUE INDEX a_name_is_reserved_once ON documents (output)
    WHERE state IN ('publishing', 'written', 'moving');
CREATE INDEX documents_in_order ON documents (state, priority DESC, seq);
CREATE INDEX documents_by_content ON documents (sha256);
CREATE INDEX documents_by_finish ON documents (finished_at, state, pages);

CREATE TABLE feed (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,
    key         TEXT NOT NULL UNIQUE,
    changed_at  REAL NOT NULL,
    sha256      TEXT,
    path        BLOB,
    output      BLOB,
    completed   BLOB,

    CHECK (output IS NULL AND sha256 IS NULL AND path IS NULL AND completed IS NULL
           OR output IS NOT NULL AND sha256 IS NOT NULL AND path IS NOT NULL AND completed IS NOT NULL)
);
CREATE INDEX feed_by_output ON feed (output);
CREATE INDEX feed_by_content ON feed (sha256);

CREATE TABLE s3_taken (
    digest      TEXT PRIMARY KEY,
    path        BLOB
) WITHOUT ROWID;
CREATE INDEX s3_downloaded ON s3_taken (path) WHERE path IS NOT NULL;

CREATE TABLE s3_copies (
    location    TEXT NOT NULL,
    name        TEXT NOT NULL,
    result      TEXT NOT NULL,
    sha256      TEXT NOT NULL,
    uploaded    INTEGER NOT NULL,
    PRIMARY KEY (location, name)
) WITHOUT ROWID;
CREATE INDEX s3_copies_by_result ON s3_copies (result);

INSERT INTO facts VALUES ('feed', '"' || lower(hex(randomblob(4))) || '"');
