/* FTB Chunks keeps each team's chunks in a file, and FTB Teams keeps the team in one of the same
 * name. */
#include "core/source/claims/format.h"

#define ENDINGS ((const char *[]){".snbt", ".json5", NULL})

static bool parse_chunks(const struct file_text *text, struct file_content *content,
                         struct fault *err)
{
    json_t *document = snbt_parse(text, err), *chunks, *chunk;
    char *id = file_stem(text->path);
    const char *dimension;
    size_t index;
    json_object_foreach (json_object_get(document, "chunks"), dimension, chunks) {
        struct claim *claim = claim_new(dimension, id, FIGURE_CELLS);
        claim->cell_side = CHUNK_SIDE;
        json_array_foreach (chunks, index, chunk)
            claim_add_point(claim, number_at(chunk, "x"), number_at(chunk, "z"));
        if (claim->points.count)
            claim_list_add_take(&content->claims, claim);
        else
            claim_release(claim);
    }
    free(id);
    json_decref(document);
    return document;
}

/* Those who are only invited, allied or barred have ranks too. */
static bool is_member(const char *rank)
{
    return rank && (text_equal(rank, "member") || text_equal(rank, "officer"));
}

/* The file also holds the team's chat, which is not kept. */
static bool parse_team(const struct file_text *text, struct file_content *content,
                       struct fault *err)
{
    json_t *team = snbt_parse(text, err), *members = json_array(), *rank;
    const char *player, *visibility = text_at(team, "properties/ftbchunks:claim_visibility");
    json_object_foreach (json_object_get(team, "ranks"), player, rank)
        if (is_member(json_string_value(rank)))
            json_array_append_new(members, json_string(player));
    content->facts = json_pack(
        "{s:s, s:s, s:s, s:s, s:o, s:b}", "name", text_at(team, "properties/ftbteams:display_name"),
        "color", text_at(team, "properties/ftbteams:color"), "owner",
        text_at(team, text_equal(text_at(team, "type"), "player") ? "id" : "owner"), "player_name",
        text_at(team, "player_name"), "members", members, "is_hidden",
        *visibility && strcasecmp(visibility, "public") != 0);
    json_decref(team);
    return team;
}

static void gather_team(struct gathering *gathering, const struct cached_file *file,
                        const json_t *team)
{
    claim_list claims = {0};
    list_each (land, &file->content.claims) {
        if (!gather_in_world(gathering, (*land)->world))
            continue;
        struct claim *claim = claim_copy(*land);
        claim_set_text(claim, "name", text_at(team, "name"));
        if (text_is_color(text_at(team, "color")))
            claim_set_text(claim, "color", text_at(team, "color"));
        people_add(&claim->owners, value_at(team, "owner"));
        people_add(&claim->members, value_at(team, "members"));
        if (*text_at(team, "player_name"))
            claim->known_name = text_copy(text_at(team, "player_name"));
        claim->is_hidden = json_is_true(value_at(team, "is_hidden"));
        claim_list_add_take(&claims, claim);
    }
    gather_claims(gathering, file->name, &claims);
    claim_list_clear(&claims);
}

/* Without its team's file, nothing says whether a claim may be shown. */
static void gather(struct gathering *gathering)
{
    const struct cached_folder *teams[] = {
        gather_folder(gathering, "../ftbteams/party", ENDINGS, parse_team),
        gather_folder(gathering, "../ftbteams/player", ENDINGS, parse_team),
        gather_folder(gathering, "../ftbteams/server", ENDINGS, parse_team)};
    folder_each (file, gather_folder(gathering, "", ENDINGS, parse_chunks)) {
        const struct cached_file *team = NULL;
        for (size_t i = 0; !team && i < COUNT(teams); i++)
            team = cached_folder_find(teams[i], file->name);
        if (file->has_content && team && team->has_content)
            gather_team(gathering, file, team->content.facts);
        else if (!file->has_content || file->content.claims.count)
            gather_keep(gathering, file->name);
        if (!team && file->content.claims.count) {
            char *problem = text_format("%s/%s has no team in ftbteams to say if it may be shown",
                                        gathering->folder, file->name);
            gather_note_problem(gathering, problem);
            free(problem);
        }
    }
}

const struct claim_format ftb_chunks_format = {"ftbchunks", "FTB Chunks", CLAIMS_LAYER, "teams",
                                               "ftbchunks", true,         gather};
