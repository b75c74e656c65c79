-- Paths are bytes, since file names need not be text. Times are Unix seconds.

-- One row for each version of each file that has arrived.
CREATE TABLE documents (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,  -- the order of arrival
    id          TEXT NOT NULL UNIQUE,               -- public, and never used twice
    path        BLOB NOT NULL,                      -- as dropped, under the input folder
    size        INTEGER NOT NULL,
    mtime_ns    INTEGER NOT NULL,
    ctime_ns    INTEGER NOT NULL,
    state       TEXT NOT NULL DEFAULT 'queued' CHECK (state IN (
        'queued',
        'converting',
        'publishing',  -- its names are reserved
        'written',     -- its JSON is in place
        'moving',      -- the PDF is claimed, and is what was converted
        'done',
        'failing',     -- on its way to the failed folder
        'failed',
        'dismissed',   -- failed, and taken off the list by the user
        'withdrawn'    -- the file changed or left first
    )),
    priority    INTEGER NOT NULL DEFAULT 0,         -- 1 for urgent, -1 for a redo
    redo        INTEGER NOT NULL DEFAULT 0,         -- read from the completed folder; stays there
    received_at REAL NOT NULL,
    started_at  REAL,                               -- of its first chunk; null if none was needed
    finished_at REAL,
    sha256      TEXT,
    pages       INTEGER,
    pages_done  INTEGER NOT NULL DEFAULT 0,
    output      BLOB,                               -- under the output folder
    completed   BLOB,                               -- under the completed folder
    fresh       INTEGER NOT NULL DEFAULT 0,         -- nothing had the output's name before
    fingerprint TEXT,
    chunks      INTEGER,
    secs        REAL,
    cached      INTEGER NOT NULL DEFAULT 0,
    partial     INTEGER NOT NULL DEFAULT 0,
    warnings    INTEGER NOT NULL DEFAULT 0,
    crashes     INTEGER NOT NULL DEFAULT 0,         -- times that pdfmill died while assembling it
    failures    INTEGER NOT NULL DEFAULT 0,         -- runs that it has failed in
    code        TEXT,
    reason      TEXT,
    set_aside   BLOB,                               -- under the failed folder

    unfinished  INTEGER AS (state NOT IN ('done', 'failed', 'dismissed', 'withdrawn')),
    in_input    INTEGER AS (unfinished AND NOT redo
                            OR state IN ('failed', 'dismissed') AND set_aside IS NULL),

    -- Added by migrations, which can only append.
    redo_flags  TEXT,                               -- a JSON object: the settings of the last redo
    redone_at   REAL,                               -- when that ended; with a code, it failed
    settings    TEXT,                               -- a JSON object: what it was last taken up with
    doubts      TEXT,                               -- its warnings' codes, until its JSON is replaced
    digest      TEXT,                               -- of its Markdown
    accepted    INTEGER NOT NULL DEFAULT 0,         -- a person has dismissed the doubts of that text
    searchable  INTEGER NOT NULL DEFAULT 0,         -- a searchable copy was written beside its JSON

    CHECK (state NOT IN ('publishing', 'written', 'moving', 'done')
           OR sha256 IS NOT NULL AND output IS NOT NULL AND completed IS NOT NULL),
    CHECK (state NOT IN ('failing', 'failed', 'dismissed') OR code IS NOT NULL AND reason IS NOT NULL)
);
CREATE UNIQUE INDEX a_file_is_queued_once ON documents (path) WHERE in_input;
CREATE UNIQUE INDEX a_name_is_reserved_once ON documents (output)
    WHERE state IN ('publishing', 'written', 'moving');
CREATE INDEX documents_in_order ON documents (state, priority DESC, seq);
CREATE INDEX documents_by_folder ON documents (state, path);
CREATE INDEX documents_by_content ON documents (sha256);
CREATE INDEX documents_by_finish ON documents (finished_at, state, pages);
CREATE INDEX failed_redos ON documents (redone_at) WHERE state = 'done' AND code IS NOT NULL;
CREATE INDEX doubts_by_output ON documents (output) WHERE doubts IS NOT NULL;
CREATE INDEX doubtful ON documents (path)
    WHERE doubts IS NOT NULL AND NOT accepted AND (state = 'done' OR redo);

-- Chunks that have started and not yet succeeded. See `model.Chunk`.
CREATE TABLE chunks (
    document    INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    number      INTEGER NOT NULL,
    engine      TEXT NOT NULL,
    ocr         TEXT NOT NULL,
    pages       TEXT NOT NULL,                      -- a JSON array
    running     INTEGER NOT NULL,
    attempts    INTEGER NOT NULL,
    crashes     INTEGER NOT NULL,
    token       TEXT,
    fingerprint TEXT,
    code        TEXT,
    detail      TEXT NOT NULL,
    PRIMARY KEY (document, number)
);

-- The documents that --split has cut from a batch.
CREATE TABLE parts (
    batch       INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    path        BLOB NOT NULL,                      -- under the input folder
    sha256      TEXT NOT NULL,
    first_page  INTEGER NOT NULL,
    last_page   INTEGER NOT NULL,
    PRIMARY KEY (batch, first_page)
);
CREATE INDEX parts_by_content ON parts (sha256);

-- One PDF as one engine read it under one set of options: the checkpoint, and the cache.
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
    body        BLOB NOT NULL,                      -- a `model.Page` as MessagePack
    PRIMARY KEY (reading, number)
);

-- Events that a hook has yet to accept.
CREATE TABLE outbox (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    hook        TEXT NOT NULL CHECK (hook IN ('done', 'failed')),
    document    TEXT REFERENCES documents (id) ON DELETE CASCADE,
    event       TEXT NOT NULL,                      -- JSON
    attempts    INTEGER NOT NULL DEFAULT 0,
    not_before  REAL NOT NULL DEFAULT 0             -- by the monotonic clock; cleared at each start
);
CREATE INDEX outbox_in_turn ON outbox (hook, not_before);
CREATE INDEX outbox_by_document ON outbox (document);

-- The last change to each result, in order. A row with no output is a delete.
CREATE TABLE feed (
    seq         INTEGER PRIMARY KEY AUTOINCREMENT,
    key         TEXT NOT NULL UNIQUE,               -- random, so that it tells nothing once erased
    changed_at  REAL NOT NULL,
    sha256      TEXT,
    path        BLOB,
    output      BLOB,
    completed   BLOB,
    folder      BLOB,                               -- of a delete: its deepest of `key_folders`

    CHECK (output IS NULL AND sha256 IS NULL AND path IS NULL AND completed IS NULL
           OR output IS NOT NULL AND sha256 IS NOT NULL AND path IS NOT NULL AND completed IS NOT NULL)
);
CREATE INDEX feed_by_output ON feed (output);
CREATE INDEX feed_by_content ON feed (sha256);

-- Each folder that a key has ever had. A delete keeps one of these, and none of the erased name.
CREATE TABLE key_folders (
    prefix      BLOB PRIMARY KEY                    -- with a slash at its end
);

-- Each process that writes to the feed starts an epoch with a random id, which cursors hold. A queue
-- that was lost or restored uses the same numbers again, but in other epochs.
CREATE TABLE feed_epochs (
    first_seq   INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE
);
INSERT INTO feed_epochs VALUES (0, lower(hex(randomblob(4))));

-- The versions of objects that --s3-input has taken. The digest outlasts `forget`.
CREATE TABLE s3_taken (
    digest      TEXT PRIMARY KEY,
    path        BLOB,                               -- until its file has that name in the input folder
    location    TEXT,                               -- s3://bucket/prefix/; null if taken by 0.1.0
    name        TEXT,                               -- under the prefix, until it is forgotten
    sha256      TEXT                                -- of its content, until it is forgotten
) WITHOUT ROWID;
CREATE INDEX s3_downloaded ON s3_taken (path) WHERE path IS NOT NULL;

-- The objects that --s3-output has uploaded, or has begun to.
CREATE TABLE s3_copies (
    location    TEXT NOT NULL,                      -- s3://bucket/prefix/
    name        TEXT NOT NULL,                      -- under the prefix
    result      TEXT NOT NULL,                      -- its key in the feed
    sha256      TEXT NOT NULL,                      -- of that result's document
    uploaded    INTEGER NOT NULL,
    PRIMARY KEY (location, name)
) WITHOUT ROWID;
CREATE INDEX s3_copies_by_result ON s3_copies (result);

-- All that is left of the documents that `forget` erased, so that HTTP can say "gone".
CREATE TABLE erased (
    id          TEXT PRIMARY KEY
);

-- Small things to remember between runs.
CREATE TABLE facts (
    name        TEXT PRIMARY KEY,
    value       TEXT NOT NULL
);
