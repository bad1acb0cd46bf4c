"""Classes with teachers. What belongs to a class refers to its key, and so follows a new name."""

_CLASSES = (
    """
    CREATE TABLE IF NOT EXISTS classes (
        group_key {key} NOT NULL PRIMARY KEY,
        name {key} NOT NULL
    ) {options}""",
    """
    {insert_missing} INTO classes (group_key, name)
    SELECT group_key, MIN(group_name) FROM memberships GROUP BY group_key""",
    """
    CREATE TABLE IF NOT EXISTS class_teachers (
        group_key {key} NOT NULL,
        user_id {key} NOT NULL,
        shared_by {key},
        PRIMARY KEY (group_key, user_id),
        UNIQUE (user_id, group_key),
        UNIQUE (shared_by, group_key, user_id),
        FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
        FOREIGN KEY (shared_by) REFERENCES users (id) ON DELETE SET NULL
    ) {options}""",
    # The entries that a class's teachers may read. Earlier ones stay the organisers'.
    """
    CREATE TABLE IF NOT EXISTS class_log (
        group_key {key} NOT NULL,
        number BIGINT NOT NULL,
        PRIMARY KEY (group_key, number),
        UNIQUE (number, group_key),
        FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
        FOREIGN KEY (number) REFERENCES audit_log (number) ON DELETE CASCADE
    ) {options}""",
    # When each was last the odd one out in a pairing.
    """
    CREATE TABLE IF NOT EXISTS sat_out (
        user_id {key} NOT NULL PRIMARY KEY,
        at_ms BIGINT NOT NULL,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
)

# What a teacher has made. The rest is the organisers'.
_OWNERS = (
    """
    CREATE TABLE IF NOT EXISTS tournament_owners (
        tournament BIGINT NOT NULL PRIMARY KEY,
        user_id {key} NOT NULL,
        UNIQUE (user_id, tournament),
        FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS pack_owners (
        name_key {key} NOT NULL PRIMARY KEY,
        user_id {key} NOT NULL,
        UNIQUE (user_id, name_key),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
)

_HOMEWORK = (
    # `due` is a day, as YYYY-MM-DD, and `due_ms` its end in the time zone of whoever set it.
    """
    CREATE TABLE IF NOT EXISTS class_assignments (
        group_key {key} NOT NULL,
        pack {key} NOT NULL,
        due {key},
        due_ms BIGINT,
        PRIMARY KEY (group_key, pack),
        UNIQUE (pack, group_key),
        FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
    ) {options}""",
    # A member who is let off the class's pack, or else has this date, or none, in place of the class's.
    """
    CREATE TABLE IF NOT EXISTS homework_exceptions (
        group_key {key} NOT NULL,
        pack {key} NOT NULL,
        user_id {key} NOT NULL,
        is_excused SMALLINT NOT NULL,
        due {key},
        due_ms BIGINT,
        PRIMARY KEY (group_key, pack, user_id),
        UNIQUE (user_id, group_key, pack),
        FOREIGN KEY (group_key, pack) REFERENCES class_assignments (group_key, pack)
            ON DELETE CASCADE ON UPDATE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    # What they had in a class that they have left, for their record.
    """
    CREATE TABLE IF NOT EXISTS past_homework (
        user_id {key} NOT NULL,
        pack {key} NOT NULL,
        due {key},
        due_ms BIGINT,
        PRIMARY KEY (user_id, pack),
        UNIQUE (pack, user_id),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    # What a pack held when it was due, if it has changed since. `digest` is NULL for one that came with the server.
    """
    CREATE TABLE IF NOT EXISTS earlier_packs (
        pack {key} NOT NULL,
        until_ms BIGINT NOT NULL,
        digest {key},
        PRIMARY KEY (pack, until_ms)
    ) {options}""",
    # A row for each teacher who has given the pupil that pack. `number` only tells them apart.
    """
    CREATE TABLE IF NOT EXISTS pupil_assignments (
        user_id {key} NOT NULL,
        pack {key} NOT NULL,
        number INTEGER NOT NULL,
        set_by {key},
        due {key},
        due_ms BIGINT,
        PRIMARY KEY (user_id, pack, number),
        UNIQUE (pack, user_id, number),
        UNIQUE (set_by, user_id, pack),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
        FOREIGN KEY (set_by) REFERENCES users (id) ON DELETE SET NULL
    ) {options}""",
    # It takes the place of `assignments`, which a run that was cut short may have dropped already.
    """
    CREATE TABLE IF NOT EXISTS assignments (
        user_id {key} NOT NULL,
        pack {key} NOT NULL,
        PRIMARY KEY (user_id, pack)
    ) {options}""",
    "{insert_missing} INTO pupil_assignments (user_id, pack, number) SELECT user_id, pack, 1 FROM assignments",
    "DROP TABLE assignments",
    "ALTER TABLE progress ADD COLUMN solved_ms BIGINT",
    # `day_ms` is the start of a day in UTC.
    """
    CREATE TABLE IF NOT EXISTS days_here (
        user_id {key} NOT NULL,
        day_ms BIGINT NOT NULL,
        first_ms BIGINT NOT NULL,
        last_ms BIGINT NOT NULL,
        PRIMARY KEY (user_id, day_ms),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    # Earlier days are those of a first step: in a game between two, only the player's own move, as in `e2e4`.
    """
    {insert_missing} INTO days_here (user_id, day_ms, first_ms, last_ms)
    SELECT user_id, at_ms - at_ms % 86400000 AS day_ms, MIN(at_ms), MAX(at_ms)
    FROM seats CROSS JOIN steps ON steps.game = seats.game AND number IN (1, 2)
    WHERE turn IS NULL OR (turn <> side AND SUBSTR(step, 2, 1) BETWEEN '1' AND '8')
    GROUP BY user_id, day_ms""",
)

# Logins by a class's code.
_CODES = (
    "{insert_missing} INTO counters (name, last_used) VALUES ('class codes', 0)",
    # Each class's last, which may have expired.
    """
    CREATE TABLE IF NOT EXISTS class_codes (
        group_key {key} NOT NULL PRIMARY KEY,
        code {key} NOT NULL UNIQUE,
        code_key {key} NOT NULL UNIQUE,
        expires_ms BIGINT NOT NULL,
        opened_by {key} NOT NULL,
        UNIQUE (opened_by, group_key),
        FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
        FOREIGN KEY (opened_by) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS code_uses (
        group_key {key} NOT NULL,
        user_id {key} NOT NULL,
        PRIMARY KEY (group_key, user_id),
        UNIQUE (user_id, group_key),
        FOREIGN KEY (group_key) REFERENCES class_codes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    # A row must outlive its membership, or the cookie would pass for one that a password gave. With NULL it is void.
    """
    CREATE TABLE IF NOT EXISTS code_cookies (
        digest {key} NOT NULL PRIMARY KEY,
        group_key {key},
        pupil_id {key},
        UNIQUE (group_key, pupil_id, digest),
        FOREIGN KEY (digest) REFERENCES cookies (digest) ON DELETE CASCADE,
        FOREIGN KEY (group_key, pupil_id) REFERENCES memberships (group_key, user_id)
            ON DELETE SET NULL ON UPDATE CASCADE
    ) {options}""",
    # The keys of all recent codes, by which a browser shows that it has given a right one.
    """
    CREATE TABLE IF NOT EXISTS code_keys (
        code_key {key} NOT NULL PRIMARY KEY,
        group_key {key} NOT NULL,
        expires_ms BIGINT NOT NULL,
        UNIQUE (group_key, code_key),
        UNIQUE (expires_ms, code_key),
        FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS wrong_codes (
        number BIGINT NOT NULL PRIMARY KEY,
        at_ms BIGINT NOT NULL,
        code_key {key} NOT NULL
    ) {options}""",
)

_FORGETTING = (
    # A row holds the name only until that is nowhere else.
    """
    CREATE TABLE IF NOT EXISTS forgettings (
        label {key} NOT NULL PRIMARY KEY,
        id {key} NOT NULL,
        real_name {key},
        user_id {key},
        since_ms BIGINT NOT NULL,
        until_ms BIGINT NOT NULL,
        was_removed SMALLINT NOT NULL,
        UNIQUE (user_id),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE SET NULL
    ) {options}""",
    "{insert_missing} INTO counters (name, last_used) VALUES ('forgotten', 0), ('last forgetting', 0), ('rebuilt', 0)",
)

STATEMENTS = (
    *_CLASSES,
    *_OWNERS,
    *_HOMEWORK,
    *_CODES,
    *_FORGETTING,
)
