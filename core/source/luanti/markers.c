#include "core/source/luanti/markers.h"

#include "core/layer/player.h"
#include "core/source/foreign_db.h"
#include "core/source/luanti/identity.h"
#include "core/source/permissions.h"

#include <math.h>

#define PLAYERS_PART "players"
#define UNITS_A_NODE 10.0
#define DEBIAN_WORLDS "/var/games/minetest-server/"
#define DEBIAN_CONFIG "/etc/minetest/minetest.conf"

/* These are the columns x, y, z and yaw. */
enum {
    PLAYER_NUMBERS = 4
};

struct player_row {
    char *name;
    double numbers[PLAYER_NUMBERS];
};

typedef LIST(struct player_row) player_rows;

static void rows_empty(player_rows *rows)
{
    list_each (row, rows)
        free(row->name);
    rows->count = 0;
}

/* A node's middle has whole coordinates, and the yaw turns anticlockwise from north. */
static void add_player(const struct part *part, struct sink *sink, const struct player_row *row)
{
    const struct luanti_map *world = part->shared;
    struct name id;
    struct fault why;
    if (!player_id_parse(&id, row->name, &why)) {
        sink_warn(sink, "%s: a player is passed over: %s", part->path, why.message);
        return;
    }
    double height = row->numbers[1] / UNITS_A_NODE;
    bool is_finite = isfinite(row->numbers[0] + height + row->numbers[2]);
    struct saved_player player = {
        id.text,
        id.text,
        .has_position = is_finite && (!world->settings.is_mineclone ||
                                      mineclone_dimension_at(height) == world->dimension),
        .has_heading = isfinite(row->numbers[3]),
        .position = {row->numbers[0] / UNITS_A_NODE + 0.5, height,
                     -(row->numbers[2] / UNITS_A_NODE + 0.5)},
        .heading = -row->numbers[3]};
    sink_add_player(sink, part, &player);
}

/* The game waits for each transaction, so they are short. */
static bool read_sqlite_rows(struct db *db, int64_t *rowid, player_rows *rows, struct fault *err)
{
    int64_t after = *rowid;
    db_begin_read(db);
    do {
        rows_empty(rows);
        sqlite3_stmt *found =
            db_query(db,
                     "SELECT posX, posY, posZ, yaw, ifnull(name, ''), rowid FROM player"
                     " WHERE rowid > ? ORDER BY rowid LIMIT 1000",
                     DB_INT(after));
        while (db_row(db, found)) {
            struct player_row *row = list_add(rows);
            for (int i = 0; i < PLAYER_NUMBERS; i++)
                row->numbers[i] = sqlite3_column_double(found, i);
            row->name = text_copy((const char *)sqlite3_column_text(found, PLAYER_NUMBERS));
            *rowid = sqlite3_column_int64(found, PLAYER_NUMBERS + 1);
        }
    } while (foreign_db_starts_over(db));
    return foreign_db_end(db, err);
}

static bool read_sqlite_players(const struct source *source, const struct part *part,
                                struct sink *sink, struct fault *err)
{
    (void)source;
    struct db *db = foreign_db_open(part->path, err);
    player_rows rows = {0};
    int64_t rowid = INT64_MIN;
    bool ok = db;
    while (ok && (ok = read_sqlite_rows(db, &rowid, &rows, err)) && rows.count)
        list_each (row, &rows)
            add_player(part, sink, row);
    rows_empty(&rows);
    free(rows.items);
    db_close(db);
    return ok;
}

static bool read_postgres_players(const struct source *source, const struct part *part,
                                  struct sink *sink, struct fault *err)
{
    (void)source;
    const struct luanti_map *world = part->shared;
    struct postgres_query query = {
        .name = "players",
        .sql =
            "SELECT posx::float8, posy::float8, posz::float8, yaw::float8, name::text FROM player"};
    PGresult *result = postgres_ask(world->settings.players, &query, err);
    for (int number = 0; result && number < PQntuples(result); number++) {
        struct player_row row = {.name = PQgetvalue(result, number, PLAYER_NUMBERS)};
        for (int i = 0; i < PLAYER_NUMBERS; i++)
            memcpy(&row.numbers[i], &(int64_t){postgres_number(result, number, i)}, sizeof(double));
        add_player(part, sink, &row);
    }
    PQclear(result);
    return result;
}

static void survey_postgres_players(struct luanti_map *world, struct survey *survey)
{
    struct postgres_query query = {
        .name = "players_stamp",
        .sql = "SELECT count(*), sum(xmin::text::bigint)::bigint FROM player"};
    struct fault why;
    PGresult *result = postgres_ask(world->settings.players, &query, &why);
    if (!result) {
        *list_add(&survey->errors) = text_copy(why.message);
        *list_add(&survey->kept) = text_copy(PLAYERS_PART);
        return;
    }
    int64_t facts[] = {postgres_number(result, 0, 0), postgres_number(result, 0, 1)};
    PQclear(result);
    survey->is_unsettled = true;
    *list_add(&survey->parts) =
        (struct part){.name = text_copy(PLAYERS_PART),
                      .path = text_copy(postgres_place(world->settings.players)),
                      .stamp = stamp_mix(world->history.settings, facts, sizeof facts),
                      .area = AREA_EVERYWHERE,
                      .shared = world,
                      .read = read_postgres_players};
}

static void survey_sqlite_players(struct luanti_map *world, struct survey *survey)
{
    char *path = path_join(world->settings.folder, "players.sqlite");
    struct fault ignored;
    struct part *part = NULL;
    if (permission_is_denied(path)) {
        char *advice = permission_advice(path);
        *list_add(&survey->omissions) =
            text_format("saved players are missing (--no-markers does without them): %s", advice);
        free(advice);
    } else if (foreign_db_recognise(path))
        part = foreign_db_survey(survey, PLAYERS_PART, path, &ignored);
    else if (file_exists(path))
        *list_add(&survey->kept) = text_copy(PLAYERS_PART);
    if (part) {
        part->read = read_sqlite_players;
        part->stamp = stamp_mix(part->stamp, &world->history.settings, sizeof(int64_t));
    }
    free(path);
}

static void survey_players(struct luanti_map *world, struct survey *survey)
{
    const char *back_end = world->settings.player_back_end;
    if (world->settings.players)
        survey_postgres_players(world, survey);
    else if (!back_end || text_equal(back_end, "sqlite3"))
        survey_sqlite_players(world, survey);
    else if (!text_equal(back_end, "dummy"))
        *list_add(&survey->omissions) = text_format(
            "saved players are missing, since %s/world.mt has the player_backend \"%.40s\"%s; stop "
            "the game and convert them with: luantiserver --world FOLDER --migrate-players sqlite3",
            world->settings.folder, back_end,
            text_equal(back_end, "postgresql") ? " without a pgsql_player_connection" : "");
}

/* The setting is like "(10, 5, -20)", with or without the brackets. */
static bool read_spawn_setting(const char *path, double position[3])
{
    struct buffer content = {0};
    struct fault ignored;
    char *value = file_read(path, MIB, &content, &ignored)
                      ? luanti_setting((const char *)content.bytes, "static_spawnpoint")
                      : NULL;
    if (value)
        value[strcspn(value, ")")] = '\0';
    bool is_set = value && text_to_numbers(value + (*value == '('), position, 3);
    free(value);
    buffer_clear(&content);
    return is_set;
}

static bool read_spawn(const struct source *source, const struct part *part, struct sink *sink,
                       struct fault *err)
{
    (void)source;
    (void)err;
    const struct luanti_map *world = part->shared;
    double position[3];
    if (read_spawn_setting(part->path, position))
        places_add_spawn(&world->places, sink, part,
                         (double[]){position[0], position[1], -1 - position[2]});
    return true;
}

/* The game's settings lie beside its folder of worlds, unless a command line names another file. */
static void survey_spawn(struct luanti_map *world, struct survey *survey)
{
    static const char *const names[] = {"minetest.conf", "luanti.conf"};
    char *folder = text_copy(world->settings.folder), *found = NULL;
    double position[3];
    for (int depth = 0; depth < 3; depth++) {
        for (size_t i = 0; i < COUNT(names); i++) {
            char *path = path_join(folder, names[i]);
            if (!found && read_spawn_setting(path, position))
                found = text_copy(path);
            free(path);
        }
        char *parent = path_parent(folder);
        free(folder);
        folder = parent;
    }
    free(folder);
    if (!found && text_starts_with(world->settings.folder, DEBIAN_WORLDS) &&
        read_spawn_setting(DEBIAN_CONFIG, position))
        found = text_copy(DEBIAN_CONFIG);
    struct part *part = found ? survey_add_file(survey, "spawn", found) : NULL;
    if (part) {
        part->read = read_spawn;
        part->stamp = stamp_mix(part->stamp, &world->history.settings, sizeof(int64_t));
    }
}

void luanti_markers_survey(struct luanti_map *world, struct survey *survey)
{
    if (!world->places.is_on || !world->settings.path)
        return;
    survey_players(world, survey);
    survey_spawn(world, survey);
}
