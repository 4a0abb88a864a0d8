#include "tests/support/games/plugins.h"

#include "tests/support/games/nbt.h"

#define REGION_REST "priority: 0\n    flags: {}\n    members: {players: [Cy], groups: [builders]}\n"

static const char *const texts[][2] = {
    {"server.properties", "level-name=world\n"},
    {"usercache.json", "[{\"name\":\"Ann\",\"uuid\":\"" ANN_ID "\"}]"},
    {REGIONS_FILE,
     "regions:\n  market:\n    type: cuboid\n    min: {x: -4.0, y: 0, z: -3}\n"
     "    max: {x: 5, y: 90,\n      z: 1}\n    " REGION_REST "    owners: &a {unique-ids: [" ANN_ID
     "]}\n  port:\n    type: poly2d\n    points:\n    - {x: 0, z: 0}\n    - {x: 8, z: 0}\n"
     "    - {x: 0, z: 8}\n    " REGION_REST "    owners: *a\n"},
    {TOWN_FILE, BYTE_ORDER_MARK "name=Oldtown\r\nmayor=ann\r\nresidents=Ann,Dee\r\nnation=North\r\n"
                                "mapColorHexCode=ff6600\r\n"},
    {CELL_FILES "0_0_16.data", "name=\ntown=Oldtown\n"},
    {CELL_FILES "1_0_16.data", "name=\ntown=Oldtown\n"},
    {"world/ftbchunks/" TEAM_ID ".snbt", "{\n\tchunks: {\n\t\t\"minecraft:overworld\": [\n\t\t\t{ "
                                         "x: 3, z: -1, time: 17L }\n\t\t]\n\t}\n}\n"},
    {TEAM_FILE,
     "{\n\ttype: \"party\"\n\towner: \"" ANN_ID "\"\n\tranks: {\n\t\t" BOB_ID
     ": \"member\"\n\t}\n\tproperties: {\n\t\t\"ftbteams:display_name\": \"\\u00a76Zo\\u00eb's\"\n"
     "\t\t\"ftbchunks:claim_visibility\": \"public\"\n\t}\n"
     "\tmessage_history: [{ text: \"secret chat\" }]\n}\n"},
    {"world/data/openpartiesandclaims/player-configs/" BOB_ID ".toml",
     "[playerConfig]\n\t[playerConfig.claims]\n\t\tname = \"Riverside\"\n\t\tcolor = 255\n"
     "\t[playerConfig.parties]\n\t\tname = \"\"\n"},
    {"plugins/Essentials/warps/mine.yml", "world: world\nx: 1.5\ny: 12.0\nz: 2.5\nname: Mine\n"},
    {"plugins/Essentials/userdata/" BOB_ID ".yml",
     "ip-address: 192.0.2.7\nlast-account-name: Bob\nhomes:\n  secret: {x: 7777}\n"},
    {DYNMAP_FILE,
     "%YAML 1.1\n---\nsets:\n  rail:\n    label: Trains &amp; boats\n    hide: true\n    markers:\n"
     "      a: {world: world, x: 4.0, y: 9.0, z: 5.0, icon: house, label: '<b>Salt</b> &eacute;',\n"
     "        desc: 'One<br>two<script>alert(1)</script>'}\n"
     "    circles:\n      b: {world: world, x: 0, z: 0, xr: 3, zr: 3, label: Pond, strokeColor: "
     "255}\n"
     "playersets: {\n  }\n"},
    {CLAIM_FILES "2.yml", "Lesser Boundary Corner: world;101;0;1\nGreater Boundary Corner: "
                          "world;102;9;2\nOwner: ''\nParent Claim ID: 1\n"}};

const struct plugin_file *plugin_files(void)
{
    _Static_assert(COUNT(texts) + 2 == PLUGIN_FILES, "two files are not among the texts");
    struct plugin_file *files = scratch(PLUGIN_FILES * sizeof *files);
    for (size_t i = 0; i < COUNT(texts); i++)
        files[i] = (struct plugin_file){texts[i][0], bytes_of(texts[i][1])};
    files[COUNT(texts)] =
        (struct plugin_file){CLAIM_FILES "1.yml", grief_claim("world", 100, BOB_ID)};
    files[COUNT(texts) + 1] = (struct plugin_file){
        "world/data/openpartiesandclaims/player-claims/" BOB_ID ".nbt",
        nbt_of("{'username':'Bob','dimensions':{'minecraft/overworld':{'claims':[{'positions':"
               "[{'x':-1,'z':4}],'state':{'subConfigIndex':-1}}]}}}")};
    struct bytes nbt = files[COUNT(texts) + 1].content;
    *(char *)memchr(nbt.data, '/', nbt.size) = ':'; /* To nbt_of(), a colon starts a type. */
    return files;
}

struct bytes grief_claim(const char *world, int x, const char *owner)
{
    return bytes_of(text("Lesser Boundary Corner: %s;%d;0;0\nGreater Boundary Corner: %s;%d;9;9\n"
                         "Owner: %s\nBuilders: []\nParent Claim ID: -1\n",
                         world, x, world, x + 9, owner));
}

#define JSON_BOX "\"pos1\":{\"x\":-4.0,\"y\":1,\"z\":2},\"pos2\":{\"x\":-1,\"y\":5,\"z\":3}"
#define LUA_BOX "[\"pos1\"] = {x=-4,y=1,z=2}, pos2={[\"x\"] = -1,y=5,z=3}"

struct bytes areas_file(bool is_lua)
{
    return bytes_of(is_lua ? "return {[2] = {name=\"<Shop>\", owner=\"ann\", " LUA_BOX "}, "
                             "[3] = {name=\"b\", owner=\"bob\", parent=2, " LUA_BOX "}}"
                           : "[null,{\"name\":\"<Shop>\",\"owner\":\"ann\"," JSON_BOX "},"
                             "{\"name\":\"b\",\"owner\":\"bob\",\"parent\":2.0," JSON_BOX "}]");
}
